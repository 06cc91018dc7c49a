// A clicked label's neighbours: a ranked list, a sentence and, on a map, a ring that they fly out to.
// cooccurrence/neighbours.py ranks them.

const RANKINGS = {
  strongest: { title: "Strongest", phrase: "strongest ties", about: "Strength: rows shared ÷ √(the product of each label's rows)." },
  commonest: { title: "Commonest", phrase: "commonest neighbours", about: "By the rows that have both labels." },
};

PARTS.graph = class {
  constructor(root, graph, player) {
    const [sentence, list] = root.querySelectorAll("[data-neighbours]");
    Object.assign(this, { graph, sentence, list, ranking: "strongest" });
    this.map = graph.map && new LabelMap(root.querySelector("[data-figure=map]"), graph, player);
    list.onclick = ({ target }) => {
      if (!target.dataset.ranking) return;
      this.ranking = target.dataset.ranking;
      this.draw(this.values);
      list.querySelector("[aria-pressed=true]").focus();
    };
  }

  draw(values) {
    const { graph } = this, node = graph.columns.indexOf(values.focus), stop = graph.stops.indexOf(values.x);
    this.values = values;
    this.map?.draw(values.x, stop, node, this.ranking);
    this.list.innerHTML = node < 0 ? "" : this.listOf(node, values.x);
    this.sentence.innerHTML = node < 0 ? "" : this.sentenceOn(node, values.x, stop);
  }

  listOf(node, x) {
    const { graph, ranking } = this, { nodes, shared, percent } = graph.rankings[ranking][node];
    const choices = Object.entries(RANKINGS).map(([name, { title }]) =>
      `<button data-ranking="${name}" aria-pressed="${name === ranking}">${title}</button>`);
    const lines = nodes.map((other, place) => {
      const share = ranking === "strongest" ? percent[place] : (100 * shared[place]) / graph.counts[node];
      return `<div class="co-entry co-ranked ${shared[place] > x ? "" : "co-cut"}" style="--share:${share}%">
        <span><button data-focus="${graph.columns[other]}">${escapedText(graph.names[other])}</button></span>
        <i>${(percent[place] / 100).toFixed(2)}</i><i>${this.rowsLink(shared[place].toLocaleString("en"), node, other)}</i></div>`;
    });
    const heading = `<h4>${escapedText(graph.names[node])} <span>${this.rowsLink(rowsText(graph.counts[node]), node)}</span></h4>`;
    if (!nodes.length) return heading;
    return `${heading}<div class="co-entry co-choice"><span>${choices.join("")}</span><i>strength</i><i>rows</i></div>
      ${lines.join("")}<small>${RANKINGS[ranking].about} Struck ones are pruned.</small>`;
  }

  rowsLink(text, ...nodes) {
    const { rowsAddress, columns } = this.graph, labels = nodes.map(node => columns[node]).join("-");
    return rowsAddress ? `<a class="co-rows" href="${escapedText(rowsAddress)}${labels}" title="Show the rows">${text}</a>` : text;
  }

  sentenceOn(node, x, stop) {
    const { graph } = this, { shared } = graph.rankings[this.ranking][node], name = `<b>${escapedText(graph.names[node])}</b>`;
    const [kept, all] = [graph.degreesKept[node][stop], graph.degrees[node]].map(count => count.toLocaleString("en"));
    if (!shared.length) return `${name} has no edge, whatever x.`;
    const said = `At x = ${x}, ${name} keeps <b>${kept} of its ${all} ${all === "1" ? "edge" : "edges"}</b>.`;
    if (!this.map || shared.length === graph.degrees[node]) return `${said} Pruned ones are dotted.`;
    const pruned = shared.filter(count => count <= x).length, dotted = pruned ? `, ${pruned} of them pruned (dotted)` : "";
    const arcs = this.map.ring.querySelector(".co-edge:not(.co-own)") ? " Thin arcs are strong ties among them." : "";
    return `${said} Its ${shared.length} ${RANKINGS[this.ranking].phrase} are drawn${dotted}.${arcs}`;
  }

  remove() {
    this.map?.remove();
  }
};

// The neighbours take places on the left and right of a ring, in the order in which they lie on the map.
function ringPlaces(nodes, points, { width, height }) {
  const byX = nodes.toSorted((a, b) => points[a][0] - points[b][0]), half = Math.ceil(nodes.length / 2), places = new Map();
  const wide = Math.min(Math.max(0.36 * width - 140, 50), 220), high = Math.min(height / 2 - 26, 290);
  [byX.slice(0, half), byX.slice(half)].forEach((column, right) => {
    const pitch = Math.min((2 * high) / column.length, 90);
    column.toSorted((a, b) => points[a][1] - points[b][1]).forEach((node, place) => {
      const dy = pitch * (place - (column.length - 1) / 2), dx = wide * Math.sqrt(1 - (dy / high) ** 2);
      places.set(node, [width / 2 + (right ? dx : -dx), height / 2 + 8 + dy]);
    });
  });
  return places;
}

function drawNeighbourhood(labelMap, moving) {
  const { graph, map, view, focus, x, ring } = labelMap, { nodes, shared, percent } = graph.rankings[labelMap.ranking][focus];
  const places = ringPlaces(nodes, map.points, view), centre = [view.width / 2, view.height / 2 + 8];
  const most = Math.max(graph.counts[focus], ...nodes.map(node => graph.counts[node]));
  const radius = node => 4 + 11 * Math.sqrt(graph.counts[node] / most);
  const fitted = (node, room) => {
    const name = graph.names[node], letters = Math.floor(room / 5.9);
    if (name.length <= letters) return escapedText(name);
    const end = name.slice(-Math.floor(letters / 3) - 1).replace(/^\S* /, "");
    return escapedText(`${name.slice(0, letters - end.length - 2).replace(/ \S*$/, "")}… ${end}`);
  };
  const edge = (path, node, count, width, opacity, classes = "") => `<path d="${path}" class="co-edge ${classes} ${count > x ? "" : "co-pruned"}"
    style="--hue:${map.colours[node]};--width:${width}px;--opacity:${opacity};--faint:${opacity}"/>`;
  const label = (node, place, text) => `<g class="co-label" transform="translate(${place})" style="--hue:${map.colours[node]}"
    data-focus="${graph.columns[node]}" data-node="${node}" tabindex="0" role="button" aria-label="${escapedText(graph.names[node])}">
    <title>${escapedText(graph.names[node])}</title><circle r="${radius(node)}"/>${text}</g>`;

  const among = nodes.flatMap(node => {
    const own = graph.rankings.strongest[node], from = places.get(node);
    return own.nodes.slice(0, 5).flatMap((other, place) => {
      const to = places.get(other), bend = to && centre.map((middle, axis) => (middle + from[axis] + to[axis]) / 3);
      return to && own.shared[place] > x ? edge(`M${from}Q${bend} ${to}`, node, own.shared[place], 1, 0.3) : [];
    });
  });
  const strongest = Math.max(...percent, 1);
  const spokes = nodes.map((node, place) =>
    edge(`M${centre}L${places.get(node)}`, node, shared[place], 1 + (4 * percent[place]) / strongest, 0.65, "co-own"));
  const labels = nodes.map((node, place) => {
    const [left] = places.get(node), side = left < centre[0] ? -1 : 1, offset = side * (radius(node) + 7);
    const text = `x="${offset}" style="text-anchor:${side < 0 ? "end" : "start"}"`, room = centre[0] - Math.abs(left + offset - centre[0]);
    return label(node, places.get(node), `<text ${text} y="-7">${fitted(node, room - 6)}</text>
      <text ${text} y="8" class="co-minor">${rowsText(shared[place])} shared</text>`);
  });
  const middle = label(focus, centre, `<text y="${radius(focus) + 14}" class="co-middle">${fitted(focus, 0.28 * view.width)}</text>`);
  const back = '<text class="co-back" x="12" y="20" data-focus="-1" tabindex="0" role="button">← Whole map</text>';
  ring.innerHTML = `<g>${among.join("")}${spokes.join("")}</g>${labels.join("")}${middle}${back}`;

  if (!moving || !mayMove()) return;
  ring.firstChild.animate({ opacity: [0, 0, 0, 1] }, 600);
  for (const group of ring.querySelectorAll("[data-node]")) {
    const [left, top] = labelMap.onScreen(map.points[group.dataset.node]);
    group.animate([{ transform: `translate(${left}px, ${top}px)`, offset: 0 }], { duration: 420, easing: "ease-out" });
  }
}
