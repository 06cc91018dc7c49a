// Saves an SVG element as it stands, with the player's legend, as SVG or PNG.

const INHERITED_STYLES = [
  "fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linecap",
  "stroke-linejoin", "font-size", "font-weight", "font-style", "text-anchor", "dominant-baseline", "paint-order",
];

// Browsers write a mixed colour in a form that drawing programs do not read.
function plainColour(value) {
  const [red, green, blue, alpha = 1] = value.startsWith("color(srgb") ? value.match(/[\d.]+(e-\d+)?/g) : [];
  return red ? `rgba(${[red, green, blue].map(share => Math.round(255 * share))},${alpha})` : value;
}

// A copy that needs no style sheet: what is invisible is left out, and the styles become attributes.
function standalone(node, parent, inherited) {
  if (node.nodeType === Node.TEXT_NODE) return parent.append(node.cloneNode());
  const style = getComputedStyle(node);
  const faded = style.opacity === "0" || (style.fillOpacity === "0" && style.strokeOpacity === "0");
  if (faded || style.display === "none" || style.visibility === "hidden" || node.tagName === "style") return;
  const copy = parent.appendChild(node.cloneNode());
  for (const name of ["class", "style", "tabindex", "role", "data-focus", ...INHERITED_STYLES]) copy.removeAttribute(name);
  for (const name of INHERITED_STYLES) {
    const value = style.getPropertyValue(name);
    if (value !== inherited?.getPropertyValue(name)) copy.setAttribute(name, plainColour(value));
  }
  if (style.opacity !== "1") copy.setAttribute("opacity", style.opacity);
  if (node.style.transform) copy.setAttribute("transform", style.transform);
  for (const child of node.childNodes) standalone(child, copy, style);
}

function pictureOf(source) {
  const root = source.closest(".hmlc-player"), { color: ink, backgroundColor: paper } = getComputedStyle(root);
  for (const animation of root.getAnimations({ subtree: true })) animation.finish();
  const size = source.viewBox.baseVal, width = Math.max(size.width, 420);
  // A stand-in face is set as small as the one for which the figure was laid out.
  const face = "'Source Sans 3', 'Source Sans Pro', Helvetica, Arial, sans-serif";
  const svg = svgElement("svg", null, { "font-family": face, "font-size-adjust": 0.486 });
  svgElement("rect", svg, { width: "100%", height: "100%", fill: paper });
  standalone(source, svg);
  svg.lastChild.setAttribute("width", size.width);
  svg.lastChild.setAttribute("height", size.height);
  let x = 12, y = size.height + 6;
  for (const entry of root.querySelectorAll(".hp-legend > span:not([hidden])")) {
    const length = entry.offsetWidth * 1.15 + 12;
    if (x + length > width) [x, y] = [12, y + 20];
    const group = svgElement("g", svg, { transform: `translate(${x} ${y})` });
    standalone(entry.firstChild, group);
    svgElement("text", group, { x: 24, y: 11, fill: ink, "font-size": 12 }).textContent = entry.lastChild.textContent;
    x += length;
  }
  const height = y + 26;
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) {
    svg.setAttribute(name, value);
  }
  return { text: new XMLSerializer().serializeToString(svg), width, height };
}

async function savePicture(source, name, format) {
  const { text, width, height } = pictureOf(source);
  let file = new Blob([text], { type: "image/svg+xml" });
  if (format === "png") {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
    await image.decode();
    const bitmap = new OffscreenCanvas(2 * width, 2 * height);
    bitmap.getContext("2d").drawImage(image, 0, 0, 2 * width, 2 * height);
    file = await bitmap.convertToBlob();
  }
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
