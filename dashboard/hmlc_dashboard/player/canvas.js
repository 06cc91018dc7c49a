// One figure: a stack of Plotly sheets that show the pieces whose conditions hold.

function holds(when, values) {
  for (const name in when) {
    const wanted = when[name], value = values[name];
    const met = Array.isArray(wanted)
      ? (wanted[0] === null || value >= wanted[0]) && (wanted[1] === null || value <= wanted[1])
      : wanted.among?.includes(value) ?? value === wanted;
    if (!met) return false;
  }
  return true;
}

const visible = (pieces, values) => pieces.filter(([when]) => holds(when, values));
const sameItems = (a, b) => a?.length === b.length && a.every((item, index) => item === b[index]);

function element(tag, parent, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

class Canvas {
  constructor(frame, figure, look) {
    Object.assign(this, { frame, figure, look, zoom: null });
    this.view = frame.querySelector(".hp-view");
    this.extent = frame.querySelector(".hp-extent");
    this.sheet = frame.querySelector(".hp-sheet");
    this.layers = figure.layers.map(traces => ({ traces, plot: element("div", this.sheet, "hp-layer") }));
    for (const { plot } of this.layers) plot.ariaHidden = true;
    this.spots = figure.spots.map(([when, spot]) => [when, this.addSpot(spot)]);
    this.tip = Object.assign(element("div", frame, "hp-tip"), { hidden: true });
    this.view.onpointerdown = event => this.pan(event);
    this.resizer = new ResizeObserver(() => this.fit());
    this.resizer.observe(frame);
    this.fit();
  }

  addSpot({ box: [left, top, width, height], focus, label, tip }) {
    const spot = element("button", this.sheet, "hp-spot");
    spot.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    spot.dataset.focus = focus;
    spot.setAttribute("aria-label", label);
    spot.onpointerenter = spot.onfocus = () => this.showTip(spot, tip);
    spot.onpointerleave = spot.onblur = spot.onclick = () => (this.tip.hidden = true);
    return spot;
  }

  showTip(spot, html) {
    Object.assign(this.tip, { innerHTML: html, hidden: !html });
    const box = spot.getBoundingClientRect(), frame = this.frame.getBoundingClientRect();
    const below = box.bottom + this.tip.offsetHeight + 6 < frame.bottom;
    this.tip.style.left = `${Math.max(0, Math.min(box.left - frame.left, frame.width - this.tip.offsetWidth - 4))}px`;
    this.tip.style.top = `${(below ? box.bottom + 6 : box.top - this.tip.offsetHeight - 6) - frame.top}px`;
  }

  pan(down) {
    const { view } = this, left = view.scrollLeft, top = view.scrollTop;
    this.dragged = false;
    if (down.target === view || down.pointerType !== "mouse") return;
    view.onpointermove = move => {
      if (!move.buttons) return (view.onpointermove = null);
      const dx = move.clientX - down.clientX, dy = move.clientY - down.clientY;
      this.dragged ||= Math.hypot(dx, dy) > 4;
      view.scrollTo({ left: left - dx, top: top - dy, behavior: "instant" });
    };
  }

  fit(tool) {
    const { width, height, layout, min_scale, max_scale } = this.figure;
    if (layout) return this.values && this.draw(this.values, this.colours, true);
    const whole = Math.min(this.view.offsetWidth / (width + 1), this.view.offsetHeight / (height + 1), max_scale);
    const centre = [
      (this.view.scrollLeft + this.view.clientWidth / 2) / this.view.scrollWidth,
      (this.view.scrollTop + this.view.clientHeight / 2) / this.view.scrollHeight,
    ];
    if (tool) this.zoom = { in: Math.min(this.scale * 1.25, 4), out: this.scale / 1.25, fit: 0 }[tool];
    // Slightly smaller text is better than a slightly cropped figure.
    this.scale = Math.max(whole, this.zoom ?? (whole > 0.85 * min_scale ? whole : min_scale));
    this.sheet.style.cssText = `width:${width}px;height:${height}px;transform:scale(${this.scale})`;
    this.extent.style.cssText = `width:${width * this.scale}px;height:${height * this.scale}px`;
    this.frame.classList.toggle("hp-scrolls", this.scale > whole);
    if (tool) {
      const left = centre[0] * this.view.scrollWidth - this.view.clientWidth / 2;
      const top = centre[1] * this.view.scrollHeight - this.view.clientHeight / 2;
      this.view.scrollTo({ left, top, behavior: "instant" });
    }
  }

  draw(values, colours, everything) {
    const first = !this.values;
    Object.assign(this, { values, colours });
    const themed = style => JSON.parse(JSON.stringify(style), (_, value) =>
      value === this.look.paper ? colours.paper : value === this.look.ink ? colours.ink : value);
    for (const layer of this.layers) {
      const shown = layer.traces.map(trace => visible(trace.pieces, values));
      if (!everything && sameItems(layer.shown, shown.flat())) continue;
      layer.shown = shown.flat();
      const traces = layer.traces.flatMap((trace, index) =>
        shown[index].length ? [{ ...joined(themed(trace.style), shown[index]), uid: `t${index}` }] : []);
      Plotly.react(layer.plot, traces, themed(this.layout()), { staticPlot: true });
    }
    for (const [when, spot] of this.spots) spot.hidden = !holds(when, values);
    const gaze = visible(this.figure.gazes, values).at(-1);
    if (gaze && gaze !== this.gaze) this.reveal(gaze[1], first);
    this.gaze = gaze;
  }

  layout() {
    const { width, height, layout } = this.figure, axis = { visible: false, fixedrange: true };
    return {
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      showlegend: false,
      font: { family: this.look.font, color: this.look.ink },
      ...(layout
        ? { ...layout, width: Math.max(50, this.view.offsetWidth), height: Math.max(50, this.view.offsetHeight) }
        : { width, height, margin: { l: 0, r: 0, t: 0, b: 0 },
            xaxis: { ...axis, range: [0, width] }, yaxis: { ...axis, range: [height, 0] } }),
    };
  }

  reveal(box, atOnce) {
    const [left, top, width, height] = box.map(length => length * this.scale), { view } = this;
    const place = (start, length, scrolled, room) =>
      start >= scrolled && start + length <= scrolled + room ? scrolled : start + (length - room) / 2;
    view.scrollTo({
      left: place(left, width, view.scrollLeft, view.clientWidth),
      top: place(top, height, view.scrollTop, view.clientHeight),
      behavior: atOnce ? "instant" : "auto",
    });
  }

  remove() {
    this.resizer.disconnect();
    for (const { plot } of this.layers) Plotly.purge(plot);
  }
}

function joined(trace, pieces) {
  for (const key in pieces[0][1]) {
    const path = key.split("_"), leaf = path.pop();
    path.reduce((owner, name) => (owner[name] ??= {}), trace)[leaf] = pieces.flatMap(([, arrays]) => arrays[key]);
  }
  return trace;
}
