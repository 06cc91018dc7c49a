// Holds the position (step, sliders, switches, focus), redraws what depends on it, and reports it.

const PLAY_INTERVAL = 1400, REPORT_DELAY = 350;
const MOVE_KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", " ": "play" };

// Pictures with a script of their own: classes of (root, data, player), with draw(values) and remove().
const PARTS = {};

// The inverse of Scene.packed.
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), letter => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Player {
  constructor(parent) {
    const root = parent.appendChild(Object.assign(document.createElement("div"), { className: "hmlc-player" }));
    Object.assign(this, { root, figures: [], parts: [], changes: {}, quiz: new Quiz(() => this.move("next")) });
    root.onclick = event => this.click(event.target);
    root.oninput = event => this.input(event.target);
    root.onpointerdown = ({ target }) => (this.dragged = target.type === "range" ? target : null);
    // A change of theme has no event, but it ends the transition of the root's colour.
    root.ontransitionend = ({ target }) => target === root && this.scene && this.draw();
    this.listening = new AbortController();
    this.listen("keydown", event => this.key(event));
    this.listen("pointerdown", () => (this.usesPointer = true));
    // Before a visitor turns to another control, the page must know where the player stands.
    for (const type of ["pointerdown", "focusin"]) this.listen(type, ({ target }) => root.contains(target) || this.flush());
    for (const type of ["pointerup", "pointercancel"]) this.listen(type, () => this.release());
  }

  listen(type, handle) {
    const options = { signal: this.listening.signal, capture: true };
    document.addEventListener(type, event => (this.root.isConnected ? handle(event) : this.remove()), options);
  }

  load(scene, position = this.position) {
    if (this.dragged) return (this.waiting = scene);
    const { root } = this, all = selector => [...root.querySelectorAll(selector)];
    const focused = root.contains(document.activeElement) && document.activeElement.getAttribute("aria-label");
    const earlier = this.scene?.name === scene.name ? this.figures : [];
    for (const shown of [...this.figures, ...this.parts]) shown.remove();
    root.innerHTML = scene.html;
    Object.assign(this, { scene, position: { ...position } });
    this.slots = all("[data-slot]").map(node => new Slot(node, scene.slots[node.dataset.slot]));
    this.quiz.load(root.querySelector(".hp-quiz"), scene.questions);
    this.figures = scene.figures.map(figure => {
      const frame = root.querySelector(`[data-figure="${figure.name}"]`);
      return new Figure(frame, figure, this.values(), earlier.find(other => other.figure.name === figure.name));
    });
    this.parts = Object.entries(scene.parts).map(([kind, data]) => new PARTS[kind](root, data, this));
    this.draw();
    all("[aria-label]").find(node => node.getAttribute("aria-label") === focused)?.focus({ preventScroll: true });
  }

  values() {
    const { position, scene } = this;
    const opening = { focus: scene.opening_focus, step: scene.opening_step };
    const values = { ...opening, ...scene.fixed, ...position, last: scene.steps, stepped: 0 };
    for (const { name, default: on } of scene.switches) values[name] ??= +on;
    for (const slider of scene.sliders) {
      const stop = this.stopOf(slider);
      values[slider.name] = slider.stops[stop];
      values.last = Math.min(values.last, slider.last_steps?.[stop] ?? Infinity);
    }
    values.step = Math.min(values.step, values.last);
    values.ended = +(values.step === values.last);
    return values;
  }

  stopOf(slider) {
    const stop = slider.labels.indexOf(this.position[slider.name]);
    return stop < 0 ? slider.stops.indexOf(slider.default) : stop;
  }

  // A colour of the theme, such as "ink", in a form that a canvas takes.
  colour(name) {
    const probe = this.root.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  }

  // Steps and switches are animated. A slider is not, so that the picture stays under the finger.
  draw(animated = false) {
    const { root } = this, values = this.values(), distance = values.step - root.dataset.step;
    if (animated && Math.abs(distance) === 1 && mayMove()) values.stepped = distance;
    // Measuring comes before and after all the changes, so that the browser lays the page out only once.
    const before = values.stepped ? this.slots.map(slot => slot.places()) : [];
    root.classList.toggle("hp-animated", animated);
    root.classList.toggle("hp-practising", !!values.practice);
    for (const slot of this.slots) slot.draw(values);
    for (const shown of [...this.figures, ...this.parts, this.quiz]) shown.draw(values, animated);
    this.drawControls(values);
    Object.assign(root.dataset, { step: values.step, last: values.last, focused: values.focus });
    before.forEach((places, index) => this.slots[index].slide(places, values.stepped));
    this.drawLegend();
    // Laying out now uses the wait for the next frame.
    root.getBoundingClientRect();
  }

  drawLegend() {
    const entries = [...this.root.querySelectorAll("[data-explains]:not([data-explains=''])")];
    const shown = entries.map(({ dataset }) => {
      const marks = this.figures.flatMap(({ svg }) => [...svg.getElementsByClassName(dataset.explains)]);
      return marks.some(mark => getComputedStyle(mark).visibility === "visible");
    });
    entries.forEach((entry, index) => entry.toggleAttribute("hidden", !shown[index]));
  }

  drawControls(values) {
    const { root, scene } = this, all = selector => root.querySelectorAll(selector);
    const setRange = (input, value) => {
      input.value = value;
      input.style.setProperty("--filled", `${(100 * value) / (+input.max || 1)}%`);
    };
    for (const slider of scene.sliders) {
      const stop = this.stopOf(slider), label = slider.labels[stop];
      root.dataset[slider.name.toLowerCase()] = label;
      for (const output of all(`[data-value="${slider.name}"]`)) if (output.value !== label) output.value = label;
      for (const input of all(`[data-slider="${slider.name}"]`)) {
        setRange(input, stop);
        Object.assign(input, { ariaValueText: label, disabled: !slider.live && !this.report });
      }
    }
    const outdated = scene.sliders.some(slider => !slider.live && values[slider.name] !== slider.default);
    root.classList.toggle("hp-outdated", outdated);
    for (const input of all("[data-switch]")) input.checked = values[input.dataset.switch];
    for (const input of all("[data-scrubber]")) setRange(Object.assign(input, { max: values.last }), values.step);
    for (const output of all("[data-count]")) output.value = `step ${values.step} of ${values.last}`;
  }

  set(changes, animated = true) {
    Object.assign(this.position, changes);
    this.draw(animated);
    if (!this.report) return;
    Object.assign(this.changes, changes);
    this.root.dataset.reporting = "";
    clearTimeout(this.reporting);
    if (!this.dragged) this.reporting = setTimeout(() => this.flush(), REPORT_DELAY);
  }

  flush() {
    // Streamlit keeps only the latest of several quick reports, so each repeats the earlier changes.
    if ("reporting" in this.root.dataset) this.report(this.changes);
    delete this.root.dataset.reporting;
  }

  release() {
    const slider = this.dragged;
    if (!slider) return;
    // The arrow keys go back to the steps. A click on the track sets its value only after this event.
    if (this.scene.steps) setTimeout(() => slider.blur());
    this.dragged = null;
    if (this.waiting) this.load(this.waiting);
    this.waiting = null;
    this.flush();
  }

  move(move) {
    const { step, last } = this.values(), wasPlaying = this.playing;
    this.pause();
    if (move !== "play") {
      return this.set({ step: { first: 0, back: Math.max(0, step - 1), next: Math.min(last, step + 1), last }[move] });
    }
    if (wasPlaying) return;
    const tick = () => {
      if (!this.root.isConnected) return this.remove();
      this.set({ step: this.values().ended ? 0 : this.values().step + 1 });
      if (this.values().ended) this.pause();
    };
    this.playing = setInterval(tick, PLAY_INTERVAL);
    this.root.classList.add("hp-playing");
    tick();
  }

  pause() {
    this.playing = clearInterval(this.playing);
    this.root.classList.remove("hp-playing");
  }

  click(target) {
    const control = target.closest("[data-move], [data-tool], [data-focus], [data-request]");
    const { move, tool, focus, request } = control?.dataset ?? {};
    const figure = this.figures.find(({ frame }) => frame.contains(target));
    if (move) this.move(move);
    else if (request) this.request(request);
    else if (tool === "screen") document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen();
    else if (tool === "svg" || tool === "png") {
      savePicture(figure.svg, this.scene.name + (this.scene.steps ? `-step-${this.values().step}` : ""), tool);
    } else if (tool) figure.useTool(tool);
    else if (figure?.dragged) figure.dragged = false;
    else if (focus) this.set({ focus: +focus === this.values().focus ? -1 : +focus });
    else if (figure?.view.contains(target) && this.values().focus >= 0) this.set({ focus: -1 });
  }

  input({ dataset, value, checked }) {
    if ("switch" in dataset) return this.set({ [dataset.switch]: +checked });
    this.pause();
    if ("scrubber" in dataset) return this.set({ step: +value }, false);
    const slider = this.scene.sliders.find(({ name }) => name === dataset.slider);
    if (!slider) return;
    const changes = { [slider.name]: slider.labels[value] };
    Object.assign(this.position, changes);
    // A slider that says where the run ends shows that end, unless that would give the answers away.
    if (slider.last_steps && !this.position.practice) changes.step = this.values().last;
    this.set(changes, false);
  }

  key(event) {
    const { key, target } = event, move = MOVE_KEYS[key];
    if (key === "Tab") this.usesPointer = false;
    if (!this.scene || event.ctrlKey || event.metaKey || event.altKey || this.belongsTo(target, key)) return;
    if (key === "Enter" && this.root.contains(target) && target.matches("[data-focus]:not(button)")) this.click(target);
    if (key === "Escape" && this.values().focus >= 0) this.set({ focus: -1 });
    if (this.position.practice && /^\d$/.test(key)) this.quiz.answer(key - 1);
    if (!move || !this.scene.steps || (key === " " && target.closest("button, a, summary"))) return;
    event.preventDefault();
    event.stopPropagation();
    this.move(move);
  }

  // Whether a key is meant for the control that has the focus. One chosen with the mouse keeps the focus, not the arrows.
  belongsTo(control, key) {
    if (control.matches("[type=checkbox]")) return key === " ";
    if (control.matches("[role=combobox][aria-expanded=false]")) return !this.usesPointer || !/^Arrow/.test(key);
    if (control.matches("[role=radio], [type=radio]")) return !this.usesPointer || key === " ";
    return !!control.closest("input, textarea, select, canvas, [role=slider], [role=tab]");
  }

  remove() {
    this.pause();
    clearTimeout(this.reporting);
    this.listening.abort();
    for (const shown of [...this.figures, ...this.parts]) shown.remove();
  }
}
