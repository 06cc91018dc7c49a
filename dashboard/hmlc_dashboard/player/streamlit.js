// The player as a Streamlit component, which is called again on every rerun of the page. component.py sends the data.

export default function mountInStreamlit({ parentElement: parent, data, setStateValue, setTriggerValue }) {
  if (!parent.hmlcPlayer?.root.isConnected) parent.hmlcPlayer = new Player(parent);
  const player = parent.hmlcPlayer;
  player.report = changes => {
    // Replacing the address first keeps Streamlit from adding a history entry for every step.
    const address = new URL(location);
    for (const name in changes) address.searchParams.set(name, changes[name]);
    history.replaceState(history.state, "", address);
    setStateValue("report", { changes, replacements: player.data.replacements, at: Date.now() });
  };
  player.request = value => setTriggerValue("request", value);
  // Unpacking a scene takes a moment, so each rerun's data waits for that of the rerun before.
  player.updated = Promise.allSettled([player.updated]).then(() => update(player, data));
}

// The player may be ahead of its last report, so it takes only the values that the server itself has moved.
async function update(player, data) {
  const before = player.data;
  const scene = before?.scene !== data.scene && await unpack(data.scene);
  const position = { ...data.position };
  let moved = false;
  for (const name in position) {
    if (before?.moves[name] === data.moves[name]) position[name] = player.position[name];
    else {
      delete player.changes[name];
      moved = true;
    }
  }
  player.position = position;
  player.data = data;
  if (moved) player.pause();
  if (scene) player.load(scene);
  else if (moved) player.draw();
}
