// The map of a whole co-occurrence graph: regions, edges, dots and names, in layers that zoom and pan together.
// cooccurrence/label_map.py decides where everything goes, and from which zoom or until which x it shows.

const MOST_ZOOM = 40, REGION_NAMES_UNTIL = 1.25, SETTLE_MS = 120;

const escapedText = text => text.replace(/[&<>"]/g, sign => `&#${sign.charCodeAt(0)};`);
const rowsText = count => `${count.toLocaleString("en")} ${count === 1 ? "row" : "rows"}`;

class LabelMap {
  constructor(frame, graph, player) {
    frame.querySelector(".hp-view").innerHTML = `<div class="co-map">
      <div class="co-map-layers"><svg></svg><canvas></canvas><canvas></canvas><svg></svg></div>
      <svg class="co-map-pointed"></svg><svg class="co-ring"></svg></div>`;
    const box = frame.querySelector(".co-map");
    const [regions, edgeCanvas, dots, names, pointed, ring] = box.querySelectorAll("svg, canvas");
    Object.assign(this, { frame, graph, player, map: graph.map, regions, dots, names, pointed, ring });
    Object.assign(this, { box, edges: new EdgeImages(edgeCanvas, graph.map), focus: -1 });
    this.listen();
    this.resizer = new ResizeObserver(() => this.fit());
    this.resizer.observe(this.box);
  }

  listen() {
    const { box } = this;
    for (const button of this.frame.querySelectorAll("[data-tool]:not([data-tool=screen])")) {
      button.onclick = event => {
        event.stopPropagation();
        this.useTool(button.dataset.tool);
      };
    }
    box.onpointerdown = event => (this.grip = { at: this.pointOf(event), view: this.view, moved: false });
    box.onpointermove = event => (event.buttons && this.grip ? this.pan(event) : this.point(this.nodeAt(event)));
    box.onpointerleave = () => this.point(-1);
    box.onclick = event => {
      if (this.grip?.moved || event.target.closest("[data-focus]")) return;
      const column = this.graph.columns[this.nodeAt(event)] ?? -1;
      if (column >= 0 || this.focus >= 0) this.player.set({ focus: column });
    };
    box.ondblclick = event => this.focus < 0 && this.zoomBy(2, this.pointOf(event));
    box.addEventListener("wheel", event => {
      // The page still scrolls down past a map that is fitted, and back up until all of it shows.
      const scrolls = event.deltaY > 0 ? this.view.zoom === 1 : box.getBoundingClientRect().top < 40;
      if (this.focus >= 0 || (scrolls && !event.ctrlKey)) return;
      event.preventDefault();
      this.zoomBy(2 ** (-event.deltaY / (event.deltaMode || event.ctrlKey ? 40 : 240)), this.pointOf(event));
    }, { passive: false });
  }

  useTool(tool) {
    if (tool === "svg" || tool === "png") return this.save(tool);
    if (this.focus >= 0) this.player.set({ focus: -1 });
    if (tool === "fit") this.fit();
    else this.zoomBy(tool === "in" ? 1.8 : 1 / 1.8, [this.view.width / 2, this.view.height / 2]);
  }

  pointOf({ clientX, clientY }) {
    const { left, top } = this.box.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  onScreen([x, y]) {
    return [x * this.view.scale + this.view.left, y * this.view.scale + this.view.top];
  }

  radius(node) {
    return Math.max(1.2, this.map.radii[node] * (this.view.scale / this.view.zoom ** 0.65));
  }

  nodeAt(event) {
    if (this.focus >= 0 || !this.view) return -1;
    const [x, y] = this.pointOf(event);
    let nearest = -1, least = 9;
    this.map.points.forEach((point, node) => {
      const [left, top] = this.onScreen(point), distance = Math.hypot(left - x, top - y) - this.radius(node);
      if (distance < least) [nearest, least] = [node, distance];
    });
    return nearest;
  }

  fit() {
    const { clientWidth: width, clientHeight: height } = this.box, [wide, high] = this.map.size;
    if (!width || !height) return;
    this.moveTo({ width, height, zoom: 1, scale: Math.min(width / wide, height / high), left: 0, top: 0 }, 0);
  }

  zoomBy(wanted, [x, y]) {
    const { view } = this, zoom = Math.min(Math.max(view.zoom * wanted, 1), MOST_ZOOM), by = zoom / view.zoom;
    this.moveTo({ ...view, zoom, scale: view.scale * by, left: x - (x - view.left) * by, top: y - (y - view.top) * by });
  }

  pan(event) {
    const { grip } = this, [x, y] = this.pointOf(event), dx = x - grip.at[0], dy = y - grip.at[1];
    grip.moved ||= Math.hypot(dx, dy) > 4;
    if (grip.moved && this.focus < 0) this.moveTo({ ...grip.view, left: grip.view.left + dx, top: grip.view.top + dy });
  }

  // Until the view has settled, the edges' last image is stretched to stand in.
  moveTo(view, delay = SETTLE_MS) {
    const within = (start, room, length) => (length <= room ? (room - length) / 2 : Math.min(0, Math.max(start, room - length)));
    view.left = within(view.left, view.width, this.map.size[0] * view.scale);
    view.top = within(view.top, view.height, this.map.size[1] * view.scale);
    const { edges } = this, painted = edges.view ?? view, by = view.scale / painted.scale;
    this.view = view;
    edges.cancel();
    edges.canvas.toggleAttribute("data-reporting", true);
    edges.canvas.style.transform = `translate(${view.left - painted.left * by}px, ${view.top - painted.top * by}px) scale(${by})`;
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      edges.canvas.style.transform = "";
      edges.paint(view);
    }, delay);
    this.box.classList.toggle("co-zoomed", view.zoom > 1);
    this.point(-1);
    this.drawRegions();
    this.drawNames();
    this.followX();
    this.drawRing();
  }

  draw(x, stop, focus, ranking) {
    const paper = this.player.colour("paper"), changed = x !== this.x || paper !== this.paper;
    const opened = focus !== this.focus || ranking !== this.ranking;
    Object.assign(this, { x, stop, focus, ranking, paper });
    this.edges.show(stop);
    this.frame.classList.toggle("co-opened", focus >= 0);
    if (!this.view) return;
    if (changed) this.followX();
    if (changed || opened) this.drawRing(opened);
    if (opened) this.point(-1);
  }

  drawRegions() {
    this.regions.innerHTML = this.map.regions.map(({ outline, colour }) =>
      `<polygon points="${outline.map(point => this.onScreen(point))}" style="--hue:${colour}"/>`).join("");
  }

  drawNames() {
    const { map, view } = this, parts = [], overview = view.scale < REGION_NAMES_UNTIL || view.zoom === 1;
    const inView = ([x, y]) => x > 0 && y > 0 && x < view.width && y < view.height;
    if (overview) {
      // On a small map the regions' names shrink a little, so that more of them fit.
      const shrink = Math.min(Math.max(view.scale / 0.72, 0.89), 1);
      this.box.style.setProperty("--shrink", shrink);
      for (const { namePlace, lines, colour, fromScale } of map.regions) {
        const [x, y] = this.onScreen(namePlace), half = 4 + 3.4 * Math.max(...lines.map(line => line.length));
        if (view.scale < fromScale * shrink || !inView([x, y])) continue;
        parts.push(...lines.map((line, place) => `<text class="co-region-name" style="--hue:${colour}"
          x="${Math.min(Math.max(x, half), view.width - half)}" y="${y + 15 * shrink * (place - (lines.length - 1) / 2)}">${escapedText(line)}</text>`));
      }
    } else {
      map.names.forEach((name, node) => {
        const [x, y] = this.onScreen(map.points[node]);
        if ((view.scale < map.fromScale[node] && view.zoom < MOST_ZOOM) || !inView([x, y])) return;
        parts.push(`<circle class="co-named" cx="${x}" cy="${y}" r="${this.radius(node) + 1}"/><text x="${x}" y="${y + Math.min(this.radius(node), 8) + 8}" data-focus="${this.graph.columns[node]}"
          tabindex="0" role="button">${escapedText(name)}</text>`);
      });
    }
    this.names.innerHTML = parts.join("");
  }

  followX() {
    const { map, view, dots } = this, context = dots.getContext("2d");
    Object.assign(dots, { width: view.width * devicePixelRatio, height: view.height * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);
    map.points.forEach((point, node) => {
      const [x, y] = this.onScreen(point), radius = this.radius(node), alone = this.x >= map.aloneFrom[node];
      context.beginPath();
      context.arc(x, y, alone ? radius - 0.4 : radius, 0, 2 * Math.PI);
      context.globalAlpha = alone ? 0.55 : 1;
      context.fillStyle = context.strokeStyle = map.colours[node];
      if (alone) context.stroke();
      else context.fill();
    });
    // A coat of the text's colour lifts the dots off the edges, in either theme.
    Object.assign(context, { globalCompositeOperation: "source-atop", globalAlpha: 0.25, fillStyle: this.player.colour("ink") });
    context.fillRect(0, 0, view.width, view.height);
    map.regions.forEach(({ joined }, place) => (this.regions.children[place].style.opacity = 0.15 + 0.85 * joined[this.stop]));
  }

  // The label under the pointer shows its name and its edges.
  point(node) {
    if (node === this.pointedNode) return;
    this.pointedNode = node;
    this.box.classList.toggle("co-pointing", node >= 0);
    if (node < 0) return this.pointed.replaceChildren();
    const [x, y] = this.onScreen(this.map.points[node]), radius = this.radius(node), path = this.edges.pathAround(node, this.view);
    const side = x < this.view.width / 2 ? 1 : -1, opacity = Math.min(0.7, 22 / Math.sqrt(path.length + 1));
    this.pointed.innerHTML = `<path d="${path}" opacity="${opacity}"/><circle cx="${x}" cy="${y}" r="${radius + 2.5}"/>
      <text x="${x + side * (radius + 8)}" y="${y}" style="text-anchor:${side > 0 ? "start" : "end"}">
      ${escapedText(this.graph.names[node])} <tspan>· ${rowsText(this.graph.counts[node])}</tspan></text>`;
  }

  drawRing(moving) {
    if (this.focus < 0) this.ring.replaceChildren();
    else drawNeighbourhood(this, moving);
  }

  // Styles are read from the page, so a copy of all layers stands in it for a moment.
  save(format) {
    const { width, height } = this.view, copy = svgElement("svg", this.box, { viewBox: `0 0 ${width} ${height}` });
    const image = canvas => `<image href="${canvas.toDataURL()}" width="${width}" height="${height}"/>`;
    copy.innerHTML = this.focus >= 0
      ? this.ring.innerHTML
      : this.regions.innerHTML + image(this.edges.canvas) + image(this.dots) + this.names.innerHTML;
    copy.querySelector(".co-back")?.remove();
    savePicture(copy, "cooccurrence", format);
    copy.remove();
  }

  remove() {
    this.resizer.disconnect();
    this.edges.cancel();
    clearTimeout(this.settling);
  }
}
