// The edges of a map as one image for each stop of x, so that a drag only swaps images.
// Ink is summed in floating point: a canvas would round most of these strokes away, as they are so faint.

const CURVE_PIECES = 8, BUNDLING = 0.55, SLICE_MS = 14;

class EdgeImages {
  constructor(canvas, map) {
    const bytes = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
    Object.assign(this, { canvas, map, ends: new Uint16Array(bytes(map.ends).buffer), inkRoots: bytes(map.inkRoots) });
  }

  // Start afresh for a view. The heaviest edges come first, a slice at a time, so the page never waits.
  paint(view) {
    const { canvas } = this, density = Math.min(devicePixelRatio, 1.5);
    Object.assign(canvas, { width: Math.ceil(view.width * density), height: Math.ceil(view.height * density) });
    Object.assign(this, { view, pixels: this.colourField(view, density), images: [], shown: null });
    const work = this.imagesByStop(view, density);
    const slice = () => {
      const until = performance.now() + SLICE_MS;
      let done = false;
      while (!done && performance.now() < until) done = work.next().done;
      this.show(this.stop);
      canvas.toggleAttribute("data-reporting", !done);
      if (!done) this.timer = setTimeout(slice);
    };
    this.cancel();
    slice();
  }

  cancel() {
    clearTimeout(this.timer);
  }

  show(stop) {
    this.stop = stop;
    const image = this.images?.find((ready, place) => ready && place >= stop);
    if (!image || image === this.shown) return;
    const { opacities, edges } = (this.shown = image), { data } = this.pixels;
    for (let pixel = 0; pixel < opacities.length; pixel++) data[4 * pixel + 3] = opacities[pixel];
    this.canvas.getContext("2d").putImageData(this.pixels, 0, 0);
    this.canvas.dataset.edges = edges;
  }

  // An edge takes the colour of the labels that it passes.
  colourField({ scale, left, top }, density) {
    const { size, points, colours } = this.map, cell = 16;
    const small = new OffscreenCanvas(size[0] / cell, size[1] / cell).getContext("2d");
    small.fillStyle = "#8a93a3";
    small.fillRect(0, 0, size[0], size[1]);
    for (const [reach, opacity] of [[13, Math.min(12 / points.length, 0.08)], [5, 0.1], [2.4, 0.6]]) {
      small.globalAlpha = opacity;
      points.forEach(([x, y], node) => {
        small.fillStyle = colours[node];
        small.fillRect(x / cell - reach / 2, y / cell - reach / 2, reach, reach);
      });
    }
    const context = this.canvas.getContext("2d", { willReadFrequently: true });
    context.drawImage(small.canvas, ...[left, top, size[0] * scale, size[1] * scale].map(length => length * density));
    const pixels = context.getImageData(0, 0, this.canvas.width, this.canvas.height);
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    return pixels;
  }

  *imagesByStop(view, density) {
    const { width, height } = this.canvas, { edgesKept } = this.map, ink = new Float32Array(width * height);
    // Zooming in spreads the edges out, so each can be darker.
    const darkness = (density * view.zoom ** 0.25) / 255 ** 2;
    let edge = 0;
    for (let stop = edgesKept.length - 1; stop >= 0; stop--) {
      for (; edge < edgesKept[stop]; edge++) {
        const curve = this.curve(edge, view, density);
        addCurve(ink, width, height, curve, darkness * this.inkRoots[edge] ** 2);
        if (edge % 512 === 0) yield;
      }
      this.images[stop] = { opacities: opacitiesOf(ink), edges: edge };
      yield;
    }
  }

  // A cubic curve that leans toward the middles of its two regions, so that edges between them run in bundles.
  curve(edge, { scale, left, top }, density = 1) {
    const { points, hubs } = this.map, first = this.ends[2 * edge], second = this.ends[2 * edge + 1], curve = [];
    const lean = hubs[first][0] === hubs[second][0] && hubs[first][1] === hubs[second][1] ? 0.12 : BUNDLING;
    for (let axis = 0; axis < 2; axis++) {
      const from = points[first][axis], to = points[second][axis], offset = axis ? top : left;
      const near = (1 - lean) * (from + (to - from) / 3) + lean * hubs[first][axis];
      const far = (1 - lean) * (to + (from - to) / 3) + lean * hubs[second][axis];
      for (const place of [from, near, far, to]) curve.push((place * scale + offset) * density);
    }
    return curve;
  }

  // The SVG path of a label's edges at the present stop.
  pathAround(node, view) {
    let path = "";
    for (let end = 0; end < 2 * this.map.edgesKept[this.stop]; end++) {
      if (this.ends[end] !== node) continue;
      const [x0, x1, x2, x3, y0, y1, y2, y3] = this.curve(end >> 1, view).map(Math.round);
      path += `M${x0} ${y0}C${x1} ${y1} ${x2} ${y2} ${x3} ${y3}`;
    }
    return path;
  }
}

function opacitiesOf(ink) {
  const opacities = new Uint8Array(ink.length);
  for (let pixel = 0; pixel < ink.length; pixel++) opacities[pixel] = (205 * ink[pixel]) / (ink[pixel] + 0.65);
  return opacities;
}

function addCurve(ink, width, height, curve, darkness) {
  let x = curve[0], y = curve[4];
  for (let piece = 1; piece <= CURVE_PIECES; piece++) {
    const t = piece / CURVE_PIECES, s = 1 - t, a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
    const nextX = a * curve[0] + b * curve[1] + c * curve[2] + d * curve[3];
    const nextY = a * curve[4] + b * curve[5] + c * curve[6] + d * curve[7];
    if (Math.abs(nextX - x) > Math.abs(nextY - y)) addLine(ink, x, y, nextX, nextY, width, height, 1, width, darkness);
    else addLine(ink, y, x, nextY, nextX, height, width, width, 1, darkness);
    x = nextX;
    y = nextY;
  }
}

// Xiaolin Wu's line. It runs mainly along u, and each step shares its ink between two pixels across, along v.
function addLine(ink, u0, v0, u1, v1, uSize, vSize, uStride, vStride, darkness) {
  const slope = (v1 - v0) / (u1 - u0), end = Math.min(Math.ceil(Math.max(u0, u1)), uSize) | 0;
  const amount = darkness * Math.sqrt(1 + slope * slope);
  for (let u = Math.max(Math.ceil(Math.min(u0, u1)), 0) | 0; u < end; u++) {
    const v = v0 + slope * (u - u0);
    if (!(v >= 0 && v < vSize - 1)) continue;
    const whole = v | 0, pixel = u * uStride + whole * vStride, beyond = amount * (v - whole);
    ink[pixel] += amount - beyond;
    ink[pixel + vStride] += beyond;
  }
}
