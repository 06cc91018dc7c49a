// Shows the pieces whose conditions hold: SVG in a figure, or HTML in a slot.

function holds(when, values) {
  for (const name in when) {
    const wanted = when[name], value = values[name];
    const met = Array.isArray(wanted) ? within(wanted, value) : wanted.among?.some(range => within(range, value));
    if (!(met ?? value === wanted)) return false;
  }
  return true;
}

const within = ([low, high], value) => (low === null || value >= low) && (high === null || value <= high);
const mayMove = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

function svgElement(tag, parent, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) node.setAttribute(name, attributes[name]);
  parent?.append(node);
  return node;
}

// One element of a drawing. It takes the form of the last of its pieces that holds, and the classes of its marks.
class Shape {
  constructor(parent) {
    // While no piece holds, an empty text keeps the element's place in the order of painting.
    this.node = this.placeholder = parent.appendChild(new Text());
    Object.assign(this, { pieces: [], marks: [], piece: undefined, classes: "" });
  }

  draw(values, animated) {
    const piece = this.pieces.findLast(({ when }) => holds(when, values));
    const marked = this.marks.filter(({ when }) => holds(when, values)).map(({ name }) => name).join(" ");
    if (piece === this.piece && marked === this.classes) return;
    if (!piece) this.replace(this.placeholder);
    else {
      const form = (piece.form ??= parsed(piece.markup)), entering = !this.piece || form.tagName !== this.node.tagName;
      if (entering) this.replace(form.cloneNode(true));
      else if (piece !== this.piece) this.reshape(form);
      const classes = [form.getAttribute("class"), marked, entering && animated && "hp-entering"];
      this.node.setAttribute("class", classes.filter(Boolean).join(" "));
    }
    Object.assign(this, { piece, classes: marked });
  }

  replace(node) {
    if (node !== this.node) this.node.replaceWith(node);
    this.node = node;
  }

  reshape(form) {
    const { node } = this, before = this.piece.form;
    for (const name of before.getAttributeNames()) if (!form.hasAttribute(name)) node.removeAttribute(name);
    for (const { name, value } of form.attributes) node.setAttribute(name, value);
    if (form.innerHTML !== before.innerHTML) node.innerHTML = form.innerHTML;
  }
}

function parsed(markup) {
  const group = Object.assign(svgElement("g"), { innerHTML: markup });
  return group.childNodes.length === 1 ? group.firstChild : group;
}

// The shapes of one SVG element.
class Drawing {
  constructor(svg, pieces, marks, values) {
    this.keyed = new Map();
    this.shapes = [];
    const nested = pieces.filter(([, , , inside]) => inside);
    this.add(pieces.filter(([, , , inside]) => !inside), () => svg);
    // The elements that hold others must exist first.
    this.draw(values);
    this.add(nested, inside => this.keyed.get(inside).node);
    for (const [when, key, name] of marks) this.keyed.get(key)?.marks.push({ when, name });
    this.draw(values);
  }

  add(pieces, parentOf) {
    for (const [when, markup, key, inside] of pieces) {
      let shape = this.keyed.get(key);
      if (!shape) this.shapes.push((shape = new Shape(parentOf(inside))));
      if (key !== null) this.keyed.set(key, shape);
      shape.pieces.push({ when, markup });
    }
  }

  draw(values, animated) {
    for (const shape of this.shapes) shape.draw(values, animated);
  }
}

// A place for HTML.
class Slot {
  constructor(node, pieces = []) {
    Object.assign(this, { node, pieces, html: "" });
  }

  // What stays the same keeps its element, and so needs no new layout.
  draw(values) {
    const html = this.pieces.filter(([when]) => holds(when, values)).map(([, text]) => text).join("");
    if (html === this.html) return;
    const { content } = Object.assign(document.createElement("template"), { innerHTML: (this.html = html) });
    const unmatched = [...this.node.childNodes];
    for (const wanted of [...content.childNodes]) {
      const place = unmatched.findIndex(old => old.isEqualNode(wanted));
      if (place < 0) this.node.insertBefore(wanted, unmatched[0] ?? null);
      else for (const passed of unmatched.splice(0, place + 1).slice(0, -1)) passed.remove();
    }
    for (const old of unmatched) old.remove();
  }

  // After a step, lines slide from the places that they had before it.
  slide(before, stepped) {
    if (!before.size) return;
    const timing = { duration: 320, delay: stepped > 0 ? 380 : 0, easing: "ease-in-out", fill: "backwards" };
    for (const [key, { node, left, top }] of this.places()) {
      const from = before.get(key);
      // Lines that do not fit wait in a further column, out of sight. One that comes from there is new to the eye.
      if (from?.left !== left) node.animate({ opacity: [0, 1] }, timing);
      else if (from.top !== top) node.animate({ translate: [`0 ${from.top - top}px`, "0 0"] }, timing);
    }
  }

  places() {
    const nodes = [...this.node.querySelectorAll("[data-key]")];
    return new Map(nodes.map(node => [node.dataset.key, { node, left: node.offsetLeft, top: node.offsetTop }]));
  }
}
