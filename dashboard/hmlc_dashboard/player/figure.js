// A figure of SVG pieces. It keeps what matters in view, and shows a small map while the rest is out of sight.
// A box is [left, top, width, height] in the figure's own units.

const SMALL_MAP_SIZE = [130, 84];
const SMALL_MAP_MARGIN = 8;
const CORNERS = [[1, 1], [0, 1], [1, 0], [0, 0]];

const inPixels = lengths => lengths.map(length => `${length}px`).join(" ");

class Figure extends Viewport {
  constructor(frame, figure, earlier) {
    super(frame, figure, earlier);
    [this.sheet, this.smallMap] = frame.querySelectorAll(".hp-sheet, .hp-map");
    const { sheet, smallMap } = this;
    this.svg = sheet.firstChild;
    this.earlier = earlier;
    this.shapes = shapesOf(this.svg, figure.pieces, figure.marks);
    this.mapShapes = shapesOf(smallMap.firstChild, figure.map_pieces, figure.marks);
    sheet.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && this.revealNode(target));
    smallMap.onpointerdown = smallMap.onpointermove = event => event.buttons && this.lookThroughMap(event);
  }

  draw(values, animated) {
    for (const shape of [...this.shapes.values(), ...this.mapShapes.values()]) shape.draw(values, animated);
    if (!this.room) this.resize();
    const focalBox = this.figure.focal_boxes.findLast(([when]) => holds(when, values))?.[1];
    if (focalBox && focalBox !== this.focalBox) this.reveal(focalBox, animated);
    this.focalBox = focalBox;
    if (this.earlier && mayMove()) this.glideFrom(this.earlier);
    this.earlier = null;
  }

  // What the earlier figure also had slides from where it stood there.
  glideFrom(earlier) {
    const timing = { duration: 450, easing: "ease-in-out" };
    for (const [key, { node }] of this.shapes) {
      const from = earlier.shapes.get(key)?.node.style?.transform;
      const to = node.style?.transform;
      if (!from || !to || from === to) continue;
      node.animate({ transform: [from, to] }, timing);
      this.svg.classList.add("hp-rearranged");
    }
    this.sheet.animate([{ translate: inPixels(earlier.offset), scale: earlier.scale / this.scale, offset: 0 }], timing);
  }

  resize() {
    if (super.resize() && this.focalBox) this.reveal(this.focalBox);
  }

  zoomTo(scale, event) {
    super.zoomTo(scale, event);
    this.placeSmallMap([...this.centre, 0, 0]);
  }

  moved(animated) {
    const { scale, sheet } = this;
    sheet.classList.toggle("hp-gliding", animated);
    sheet.style.translate = inPixels(this.offset);
    // The SVG gets a new size, since a scaled one has blurred text.
    this.svg.style.width = `${this.size[0] * scale}px`;
    const [x, y] = this.offset.map(at => -at / scale);
    const [width, height] = this.room.map(length => length / scale);
    setAttributes(this.smallMap.lastChild, { x, y, width, height });
  }

  // Move only along an axis on which the box is not wholly in view.
  reveal(box, animated) {
    const point = byAxis(axis => {
      const length = box[axis + 2];
      const middle = box[axis] + length / 2;
      const inView = 2 * Math.abs(middle - this.centre[axis]) + length <= this.room[axis] / this.scale;
      return inView || !this.cropped ? this.centre[axis] : middle;
    });
    this.look(point, animated);
    this.placeSmallMap(box);
  }

  revealNode(node) {
    const { x, y, width, height } = node.getBoundingClientRect();
    const origin = this.svg.getBoundingClientRect();
    this.reveal([x - origin.x, y - origin.y, width, height].map(length => length / this.scale), true);
  }

  // The small map stays in its corner, unless it covers the focal box there, or another corner covers no card at all.
  placeSmallMap(focalBox) {
    if (!this.cropped) return;
    const { size, scale, smallMap } = this;
    const mostlyInView = this.fittedScale / scale > 0.75;
    const shrink = Math.min(...byAxis(axis => SMALL_MAP_SIZE[axis] / size[axis])) / (mostlyInView ? 2 : 1);
    const lengths = size.map(length => length * shrink);
    const placeIn = corner =>
      byAxis(axis => SMALL_MAP_MARGIN + corner[axis] * (this.room[axis] - lengths[axis] - 2 * SMALL_MAP_MARGIN));
    const covers = (corner, box) => placeIn(corner).every((at, axis) => {
      const start = this.onScreen(box)[axis];
      return start < at + lengths[axis] && at < start + box[axis + 2] * scale;
    });
    const cards = [...smallMap.firstChild.children].map(card =>
      ["x", "y", "width", "height"].map(name => +card.getAttribute(name)));
    const corners = [this.corner, ...CORNERS].filter(corner => corner && !covers(corner, focalBox));
    this.corner = corners.find(corner => !cards.some(card => covers(corner, card))) ?? corners[0] ?? CORNERS[0];
    smallMap.style.width = `${lengths[0]}px`;
    smallMap.style.translate = inPixels(placeIn(this.corner));
  }

  lookThroughMap(event) {
    event.stopPropagation();
    this.smallMap.setPointerCapture(event.pointerId);
    this.dragged = true;
    const { x, y } = new DOMPoint(event.x, event.y).matrixTransform(this.smallMap.getScreenCTM().inverse());
    this.look([x, y]);
  }

  // The focus that a click on the figure's ground sets.
  focusAt() {
    return -1;
  }

  save(name, format) {
    savePicture(this.sheet, this.scale, name, format);
  }
}
