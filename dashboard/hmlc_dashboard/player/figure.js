// One figure: its drawing, the part of it that is in view, and the small map of the rest.

const ZOOM_STEP = 1.25, LARGEST_ZOOM = 4, MAP_SIZE = [130, 84], EDGE = 10;

class Figure {
  // `earlier` is the figure that this one replaces, if any.
  constructor(frame, figure, values, earlier) {
    const { width, height } = figure, viewBox = `0 0 ${width} ${height}`;
    Object.assign(this, { frame, figure, view: frame.querySelector(".hp-view"), zoom: earlier?.zoom ?? null });
    this.centre = earlier?.centre ?? [width / 2, height / 2];
    this.sheet = this.view.appendChild(Object.assign(document.createElement("div"), { className: "hp-sheet" }));
    this.svg = svgElement("svg", this.sheet, { width, height, viewBox });
    this.drawing = new Drawing(this.svg, figure.pieces, figure.marks, values);

    this.map = svgElement("svg", this.view, { class: "hp-map", viewBox });
    this.map.ariaHidden = true;
    this.mapDrawing = new Drawing(this.map, figure.map_pieces, figure.marks, values);
    this.window = svgElement("rect", this.map, { class: "hp-window" });

    this.view.onpointerdown = event => this.drag(event);
    this.view.addEventListener("wheel", event => this.pinch(event), { passive: false });
    this.view.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && this.revealNode(target));
    this.resizer = new ResizeObserver(() => this.resize());
    this.resizer.observe(this.view);
    this.resize();
    if (earlier && mayMove()) this.glideFrom(earlier);
  }

  draw(values, animated) {
    this.drawing.draw(values, animated);
    this.mapDrawing.draw(values);
    const gaze = this.figure.gazes.findLast(([when]) => holds(when, values));
    if (gaze && gaze !== this.gaze) this.reveal(gaze[1], animated);
    this.gaze = gaze;
  }

  // What the earlier figure also had slides from where it stood there.
  glideFrom(earlier) {
    const timing = { duration: 450, easing: "ease-in-out" };
    for (const [key, { node }] of this.drawing.keyed) {
      const from = earlier.drawing.keyed.get(key)?.node.style?.transform, to = node.style?.transform;
      if (!from || !to || from === to) continue;
      node.animate({ transform: [from, to] }, timing);
      this.svg.classList.add("hp-rearranged");
    }
    const [x, y] = this.offset.map((at, axis) => earlier.offset[axis] - at);
    this.sheet.animate({ transform: [`translate(${x}px, ${y}px) scale(${earlier.scale / this.scale})`, "none"] }, timing);
  }

  resize() {
    const { width, height, min_scale, max_scale } = this.figure, room = [this.view.clientWidth, this.view.clientHeight];
    if (`${room}` === `${this.room}`) return;
    this.room = room;
    this.whole = Math.min(room[0] / width, room[1] / height, max_scale) || 1;
    this.scale = Math.max(this.whole, this.zoom ?? min_scale);
    this.look(this.centre);
    this.reveal(this.gaze?.[1] ?? [...this.centre, 0, 0], false);
  }

  // Put a point of the figure in the middle of the view, as far as the figure's edges allow.
  look(point, animated = false) {
    const size = [this.figure.width, this.figure.height], seen = this.room.map(length => length / this.scale);
    this.centre = point.map((at, axis) =>
      seen[axis] >= size[axis] ? size[axis] / 2 : Math.min(Math.max(at, seen[axis] / 2), size[axis] - seen[axis] / 2));
    const [x, y] = this.centre.map((at, axis) => at - seen[axis] / 2);
    const [left, top] = [x, y].map(at => Math.round(-at * this.scale));
    this.sheet.classList.toggle("hp-gliding", animated);
    // Moved by whole pixels and sized with no scaling, so that text stays sharp.
    this.offset = [left, top];
    this.sheet.style.translate = `${left}px ${top}px`;
    Object.assign(this.svg.style, { width: `${size[0] * this.scale}px`, height: `${size[1] * this.scale}px` });
    // To lose only some of the figure's blank edge does not count.
    this.cropped = size.some((length, axis) => length - 2 * EDGE > seen[axis]);
    this.frame.classList.toggle("hp-zoomed", this.cropped);
    for (const [name, value] of Object.entries({ x, y, width: seen[0], height: seen[1] })) {
      this.window.setAttribute(name, value);
    }
  }

  // Move only along an axis on which the box is not wholly in view.
  reveal([left, top, width, height], animated) {
    const middle = [left + width / 2, top + height / 2], size = [width, height];
    const inView = axis => 2 * Math.abs(middle[axis] - this.centre[axis]) + size[axis] <= this.room[axis] / this.scale;
    this.look(middle.map((at, axis) => (!this.cropped || inView(axis) ? this.centre[axis] : at)), animated);
    if (this.cropped) this.placeMap([left, top, width, height]);
  }

  // The small map stays in its corner, unless it covers the box in the gaze, or another corner is quite empty.
  placeMap(gazed) {
    // It is half the size while most of the figure is in view anyway.
    const { width, height } = this.figure, mostlySeen = this.whole / this.scale > 0.75;
    const shrink = Math.min(MAP_SIZE[0] / width, MAP_SIZE[1] / height) / (mostlySeen ? 2 : 1);
    Object.assign(this.map.style, { width: `${width * shrink}px`, height: `${height * shrink}px` });
    const size = [width, height].map(length => (length * shrink + 8) / this.scale);
    const boxes = [...this.map.querySelectorAll("rect:not(.hp-window)")].map(rect =>
      ["x", "y", "width", "height"].map(name => +rect.getAttribute(name)));
    const covers = (corner, box) => corner.every((side, axis) => {
      const middle = this.centre[axis] + (side * (this.room[axis] / this.scale - size[axis])) / 2;
      return 2 * Math.abs(box[axis] + box[axis + 2] / 2 - middle) < size[axis] + box[axis + 2];
    });
    const corners = [this.corner, [1, 1], [-1, 1], [1, -1], [-1, -1]].filter(corner => corner && !covers(corner, gazed));
    this.corner = corners.find(corner => !boxes.some(box => covers(corner, box))) ?? corners[0] ?? [1, 1];
    const [x, y] = this.corner.map(side => (side > 0 ? ["auto", "8px"] : ["8px", "auto"]));
    this.map.style.inset = `${y[0]} ${x[1]} ${y[1]} ${x[0]}`;
  }

  revealNode(node) {
    const box = node.getBoundingClientRect(), origin = this.svg.getBoundingClientRect();
    this.reveal([box.x - origin.x, box.y - origin.y, box.width, box.height].map(length => length / this.scale), true);
  }

  useTool(tool) {
    this.zoomTo({ in: this.scale * ZOOM_STEP, out: this.scale / ZOOM_STEP, fit: 0 }[tool]);
    this.look(this.centre);
    this.placeMap([...this.centre, 0, 0]);
  }

  zoomTo(scale) {
    this.zoom = Math.min(scale, LARGEST_ZOOM);
    this.scale = Math.max(this.whole, this.zoom);
  }

  // A plain wheel scrolls the page. With Ctrl, which is also what a trackpad's pinch sends, it zooms at the pointer.
  pinch(event) {
    if (!event.ctrlKey || !this.figure.tools) return;
    event.preventDefault();
    const box = this.view.getBoundingClientRect(), before = this.scale;
    const offset = [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2];
    this.zoomTo(before * ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 30)));
    this.look(this.centre.map((at, axis) => at + offset[axis] / before - offset[axis] / this.scale));
    this.placeMap([...this.centre, 0, 0]);
  }

  drag(down) {
    const start = this.centre, onMap = this.map.contains(down.target);
    const follow = move => {
      const dx = move.clientX - down.clientX, dy = move.clientY - down.clientY;
      this.dragged ||= onMap || Math.hypot(dx, dy) > 4;
      if (onMap) {
        const point = new DOMPoint(move.clientX, move.clientY).matrixTransform(this.map.getScreenCTM().inverse());
        this.look([point.x, point.y]);
      } else if (this.dragged) this.look([start[0] - dx / this.scale, start[1] - dy / this.scale]);
    };
    this.dragged = false;
    if (down.button || !this.cropped) return;
    const dragging = new AbortController();
    document.addEventListener("pointermove", follow, { signal: dragging.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      document.addEventListener(end, () => dragging.abort(), { signal: dragging.signal });
    }
    follow(down);
  }

  remove() {
    this.resizer.disconnect();
  }
}
