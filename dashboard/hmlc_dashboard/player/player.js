// Holds the position (step, sliders, focus), redraws what depends on it, and reports it.

const PLAY_INTERVAL = 1100, REPORT_DELAY = 350;
const MOVE_KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", " ": "play" };

class Player {
  constructor(parent, report) {
    Object.assign(this, { root: element("div", parent, "hmlc-player"), report, canvases: [], changes: {} });
    const { root } = this;
    root.onclick = event => this.click(event.target);
    root.oninput = event => this.input(event.target);
    root.onpointerdown = event => (this.dragging = event.target.type === "range");
    this.listening = new AbortController();
    const options = { signal: this.listening.signal };
    document.addEventListener("keydown", event => this.key(event), { ...options, capture: true });
    document.addEventListener("pointerdown", () => (Player.pointed = true), { ...options, capture: true });
    // Before a visitor turns to another control, the page must know where the player stands.
    for (const leave of ["pointerdown", "focusin"]) {
      document.addEventListener(leave, ({ target }) => root.contains(target) || this.flush(), options);
    }
    for (const release of ["pointerup", "pointercancel"]) document.addEventListener(release, () => this.release(), options);
    // A change of theme reaches a page as new CSS alone, with no event.
    this.watch = setInterval(() => {
      if (!root.isConnected) this.remove();
      else if (this.scene && getComputedStyle(root).color !== this.colours.ink) this.draw(true);
    }, 400);
  }

  load(scene, position = this.position) {
    if (this.dragging) return (this.waiting = [scene, position]);
    const { root } = this, focused = root.contains(document.activeElement) && document.activeElement.ariaLabel;
    for (const canvas of this.canvases) canvas.remove();
    root.innerHTML = scene.html;
    this.scene = scene;
    this.canvases = scene.canvases.map(figure =>
      new Canvas(root.querySelector(`[data-canvas="${figure.name}"]`), figure, scene.look));
    this.slots = [...root.querySelectorAll("[data-slot]")].map(node => ({ node, pieces: scene.slots[node.dataset.slot] ?? [] }));
    const panel = root.querySelector(".hp-quiz");
    this.quiz = panel && new Quiz(panel, scene.questions, () => this.move("next"));
    this.position = { ...position };
    this.draw(true);
    [...root.querySelectorAll("[aria-label]")].find(node => node.ariaLabel === focused)?.focus({ preventScroll: true });
  }

  values() {
    const { position, scene } = this, values = { ...scene.fixed, ...position, last: scene.steps };
    for (const slider of scene.sliders) {
      const stop = this.stopOf(slider);
      values[slider.name] = slider.stops[stop];
      values.last = Math.min(values.last, slider.last_steps?.[stop] ?? Infinity);
    }
    values.step = Math.min(position.step, values.last);
    values.ended = +(values.step === values.last);
    return values;
  }

  stopOf(slider) {
    const stop = slider.labels.indexOf(this.position[slider.name]);
    return stop < 0 ? slider.stops.indexOf(slider.default) : stop;
  }

  draw(everything) {
    const { root } = this, values = this.values(), find = selector => root.querySelector(selector);
    if (everything) {
      const page = root.closest(".stApp") ?? document.body;
      this.colours = { ink: getComputedStyle(root).color, paper: getComputedStyle(page).backgroundColor };
      root.style.setProperty("--paper", this.colours.paper);
    }
    const setRange = (input, value) => {
      input.value = value;
      input.style.setProperty("--filled", `${(100 * value) / (+input.max || 1)}%`);
    };
    for (const slider of this.scene.sliders) {
      const input = find(`[data-slider="${slider.name}"]`), stop = this.stopOf(slider);
      setRange(input, stop);
      root.dataset[slider.name.toLowerCase()] = input.ariaValueText = slider.labels[stop];
      root.style.setProperty(`--${slider.name}`, slider.stops[stop]);
      for (const output of root.querySelectorAll(`[data-value="${slider.name}"]`)) output.value = slider.labels[stop];
    }
    if (find("[data-scrubber]")) {
      setRange(Object.assign(find("[data-scrubber]"), { max: values.last }), values.step);
      find("[data-count]").textContent = `step ${values.step} of ${values.last}`;
    }
    if (find("[data-practice]")) find("[data-practice]").checked = values.practice;
    for (const canvas of this.canvases) canvas.draw(values, this.colours, everything);
    for (const slot of this.slots) {
      const shown = visible(slot.pieces, values);
      if (!sameItems(slot.shown, shown)) slot.node.innerHTML = shown.map(([, html]) => html).join("");
      slot.shown = shown;
    }
    this.quiz?.show(values);
    Object.assign(root.dataset, { step: values.step, last: values.last, focused: values.focus });
    root.classList.toggle("hp-practising", !!values.practice);
  }

  set(changes) {
    Object.assign(this.position, changes);
    this.draw();
    if (!this.report) return;
    Object.assign(this.changes, changes);
    this.root.dataset.reporting = "";
    clearTimeout(this.reporting);
    if (!this.dragging) this.reporting = setTimeout(() => this.flush(), REPORT_DELAY);
  }

  flush() {
    // Streamlit keeps only the latest of several quick reports, so each repeats the earlier changes.
    if ("reporting" in this.root.dataset) this.report(this.changes);
    delete this.root.dataset.reporting;
  }

  release() {
    if (!this.dragging) return;
    this.dragging = false;
    if (this.waiting) this.load(this.waiting[0]);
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
    const { move, tool, focus } = target.closest("[data-move], [data-tool], [data-focus]")?.dataset ?? {};
    const canvas = this.canvases.find(({ frame }) => frame.contains(target));
    if (move) this.move(move);
    else if (tool === "screen") document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen();
    else if (tool === "svg" || tool === "png") {
      const name = this.scene.name + (this.scene.steps ? `-step-${this.values().step}` : "");
      savePicture(canvas, this.root.querySelectorAll(".hp-legend > span"), name, tool);
    } else if (tool) canvas.fit(tool);
    else if (canvas?.dragged) canvas.dragged = false;
    else if (focus) this.set({ focus: +focus === this.position.focus ? -1 : +focus });
    else if (canvas && this.position.focus >= 0) this.set({ focus: -1 });
  }

  input({ dataset, value, checked }) {
    this.pause();
    if ("scrubber" in dataset) return this.set({ step: +value });
    if ("practice" in dataset) return this.set({ practice: +checked });
    const slider = this.scene.sliders.find(({ name }) => name === dataset.slider);
    const changes = { [slider.name]: slider.labels[value] };
    Object.assign(this.position, changes);
    // A slider that says where the run ends shows that end.
    this.set(slider.last_steps ? { ...changes, step: this.values().last } : changes);
  }

  key(event) {
    const { key, target } = event, move = MOVE_KEYS[key];
    if (!this.scene || event.ctrlKey || event.metaKey || event.altKey || !this.root.isConnected) return;
    if (key === "Tab") Player.pointed = false;
    // A choice made with the mouse keeps the focus, but the arrows are then meant for the steps.
    const chosen = target.matches("[role=combobox][aria-expanded=false], [role=radio], [type=radio], [type=checkbox]");
    const typing = target.role === "combobox" && !key.startsWith("Arrow");
    const resting = chosen && !typing && /^(Arrow|Home|End|\d)/.test(key) && (Player.pointed || target.type === "checkbox");
    if (!resting && target.closest("input, textarea, select, canvas, [role=slider], [role=radio], [role=tab]")) return;
    if (key === "Enter" && target.matches("a[data-focus]")) this.click(target);
    if (key === "Escape" && this.position.focus >= 0) this.set({ focus: -1 });
    if (this.position.practice && /^\d$/.test(key)) this.quiz.answer(key - 1);
    if (!move || !this.scene.steps || (key === " " && target.closest("button, a, summary"))) return;
    event.preventDefault();
    event.stopPropagation();
    this.move(move);
  }

  remove() {
    this.pause();
    clearInterval(this.watch);
    clearTimeout(this.reporting);
    this.listening.abort();
    for (const canvas of this.canvases) canvas.remove();
  }
}

function mountInStreamlit({ parentElement: parent, data, setStateValue }, plotlyUrl) {
  window.hmlcPlotly ??= new Promise(onload => {
    const script = Object.assign(document.createElement("script"), { src: plotlyUrl });
    // Streamlit's own charts bring another Plotly, which may claim the same global name later.
    script.onload = () => onload(window.Plotly);
    document.head.append(script);
  });
  if (!data) return;
  if (!parent.hmlcPlayer?.root.isConnected) parent.hmlcPlayer = new Player(parent);
  const player = parent.hmlcPlayer;
  player.report = changes => {
    // Replacing the address first keeps Streamlit from adding a history entry for every step.
    const address = new URL(location);
    for (const name in changes) address.searchParams.set(name, changes[name]);
    history.replaceState(history.state, "", address);
    setStateValue("report", { changes, replacements: player.replacements, at: Date.now() });
  };
  window.hmlcPlotly.then(plotly => {
    Plotly = plotly;
    const moved = player.moves !== data.moves || player.replacements !== data.replacements;
    if (moved) {
      player.pause();
      player.changes = {};
    }
    if (player.fingerprint !== data.fingerprint) player.load(JSON.parse(data.scene), moved ? data.position : undefined);
    else if (moved) {
      player.position = { ...data.position };
      player.draw();
    }
    Object.assign(player, { fingerprint: data.fingerprint, moves: data.moves, replacements: data.replacements });
  });
}

let Plotly = window.Plotly;
