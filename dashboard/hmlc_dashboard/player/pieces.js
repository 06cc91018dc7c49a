// Shows the pieces whose conditions hold: SVG in a figure, or HTML in a slot.

// `when` is a condition of player/scene.py.
function holds(when, values) {
  for (const name in when) {
    const wanted = when[name];
    const value = values[name];
    const met = Array.isArray(wanted) ? within(wanted, value) : wanted.among?.some(range => within(range, value));
    if (!(met ?? value === wanted)) return false;
  }
  return true;
}

const within = ([low, high], value) => (low ?? value) <= value && value <= (high ?? value);
const mayMove = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

function setAttributes(node, attributes) {
  for (const name in attributes) node.setAttribute(name, attributes[name]);
  return node;
}

const svgElement = (tag, attributes) => setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

function parseSvg(markup) {
  const group = svgElement("g");
  group.innerHTML = markup;
  return group.childNodes.length === 1 ? group.firstChild : group;
}

// One element of a figure. It takes the form of the last of its pieces that holds, and the classes of its marks.
class Shape {
  pieces = [];
  marks = [];

  constructor(parent) {
    // While no piece holds, an empty text keeps the element's place in the order of painting.
    this.node = parent.appendChild(new Text());
  }

  draw(values, animated) {
    const piece = this.pieces.findLast(({ when }) => holds(when, values));
    const marked = this.marks.filter(({ when }) => holds(when, values)).map(({ name }) => name).join(" ");
    if (piece === this.piece && marked === this.marked) return;
    if (piece) {
      piece.form ??= parseSvg(piece.markup);
      const entering = piece.form.tagName !== this.node.tagName;
      if (entering) this.replace(piece.form.cloneNode(true));
      else if (piece !== this.piece) this.reshape(this.piece.form, piece.form);
      this.node.classList = `${piece.form.classList} ${marked} ${entering && animated ? "hp-entering" : ""}`;
    } else if (this.piece) this.replace(new Text());
    this.piece = piece;
    this.marked = marked;
  }

  replace(node) {
    this.node.replaceWith(node);
    this.node = node;
  }

  // The element stays, so that CSS can animate the change.
  reshape(before, after) {
    const { node } = this;
    for (const { name } of before.attributes) if (!after.hasAttribute(name)) node.removeAttribute(name);
    for (const { name, value } of after.attributes) node.setAttribute(name, value);
    if (after.innerHTML !== before.innerHTML) node.innerHTML = after.innerHTML;
  }
}

// The shapes of an SVG element, by key. A piece with no key is a shape by itself.
function shapesOf(svg, pieces, marks) {
  const shapes = new Map();
  for (const [when, markup, key, inside] of pieces) {
    // A shape that holds others always shows, and needs its element before they get theirs.
    const holder = shapes.get(inside);
    holder?.draw({});
    const shape = shapes.get(key) ?? new Shape(holder?.node ?? svg);
    shape.pieces.push({ when, markup });
    shapes.set(key ?? shape, shape);
  }
  for (const [when, key, name] of marks) shapes.get(key)?.marks.push({ when, name });
  return shapes;
}

// A place for HTML.
class Slot {
  constructor(node, pieces = []) {
    this.node = node;
    this.pieces = pieces;
  }

  // What stays the same keeps its element, and so needs no new layout.
  draw(values) {
    const html = this.pieces.filter(([when]) => holds(when, values)).map(([, text]) => text).join("");
    if (html === this.html) return;
    this.html = html;
    const template = document.createElement("template");
    template.innerHTML = html;
    const unmatched = [...this.node.childNodes];
    for (const wanted of [...template.content.childNodes]) {
      const place = unmatched.findIndex(old => old.isEqualNode(wanted));
      if (place < 0) this.node.insertBefore(wanted, unmatched[0]);
      else for (const passed of unmatched.splice(0, place + 1).slice(0, -1)) passed.remove();
    }
    for (const old of unmatched) old.remove();
  }
}

// The lines that have a data-key, by that key, and where each stands.
function placesOfLines(root) {
  const lines = [...root.querySelectorAll("[data-key]")];
  return new Map(lines.map(line => [line.dataset.key, { line, left: line.offsetLeft, top: line.offsetTop }]));
}

// After a step forward (1) or back (-1), lines slide from the places that they had before it.
function slideLines(root, placesBefore, direction) {
  const timing = { duration: 320, delay: direction > 0 ? 380 : 0, easing: "ease-in-out", fill: "backwards" };
  for (const [key, { line, left, top }] of placesOfLines(root)) {
    const from = placesBefore.get(key);
    // Lines that do not fit wait in a further column, out of sight. One that comes from there is new to the eye.
    if (from?.left !== left) line.animate({ opacity: [0, 1] }, timing);
    else if (from.top !== top) line.animate({ translate: [`0 ${from.top - top}px`, "0 0"] }, timing);
  }
}
