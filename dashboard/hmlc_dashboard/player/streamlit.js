// The player as a Streamlit component. It is called again on every rerun of the page.

function mountInStreamlit({ parentElement: parent, data, setStateValue, setTriggerValue }) {
  if (!parent.hmlcPlayer?.root.isConnected) parent.hmlcPlayer = new Player(parent);
  const player = parent.hmlcPlayer;
  player.report = changes => {
    // Replacing the address first keeps Streamlit from adding a history entry for every step.
    const address = new URL(location);
    for (const name in changes) address.searchParams.set(name, changes[name]);
    history.replaceState(history.state, "", address);
    setStateValue("report", { changes, replacements: player.replacements, at: Date.now() });
  };
  player.request = value => setTriggerValue("request", value);
  // One rerun's data after the other, since unpacking a scene takes a moment.
  player.updated = Promise.allSettled([player.updated]).then(() => update(player, data));
}

async function update(player, { scene, fingerprint, position, moves, replacements }) {
  const unpacked = player.fingerprint === fingerprint ? null : await unpack(scene);
  const moved = Object.keys(position).filter(name => player.moves?.[name] !== moves[name]);
  for (const name of moved) delete player.changes[name];
  const sourceOf = name => (moved.includes(name) ? position : player.position);
  player.position = Object.fromEntries(Object.keys(position).map(name => [name, sourceOf(name)[name]]));
  if (moved.length) player.pause();
  if (unpacked) player.load(unpacked);
  else if (moved.length) player.draw();
  Object.assign(player, { fingerprint, moves, replacements });
}
