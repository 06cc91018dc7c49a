// Saves a canvas as it stands, with its legend, as SVG or PNG.

function pictureOf(canvas, legend) {
  const create = (tag, parent, attributes) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const name in attributes) node.setAttribute(name, attributes[name]);
    parent?.append(node);
    return node;
  };
  const { paper, ink } = canvas.colours, width = Math.max(canvas.figure.width, 480);
  // A stand-in face is set as small as the one for which the figure was laid out.
  const svg = create("svg", null, { "font-family": canvas.look.font, "font-size-adjust": 0.48, color: ink });
  create("rect", svg, { width: "100%", height: "100%", fill: paper });
  for (const { plot } of canvas.layers) svg.append(plot.querySelector(".main-svg").cloneNode(true));
  let x = 12, y = canvas.figure.height + 6;
  for (const entry of legend) {
    const length = entry.offsetWidth * 1.15 + 12;
    if (x + length > width) [x, y] = [12, y + 20];
    const group = create("g", svg, { transform: `translate(${x} ${y})` });
    group.append(entry.querySelector("svg").cloneNode(true));
    create("text", group, { x: 24, y: 11, fill: ink, "font-size": 12 }).textContent = entry.lastChild.textContent;
    x += length;
  }
  const height = y + 26;
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) {
    svg.setAttribute(name, value);
  }
  return { text: new XMLSerializer().serializeToString(svg), width, height };
}

async function savePicture(canvas, legend, name, format) {
  const { text, width, height } = pictureOf(canvas, legend);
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
