// The player as a Streamlit component. It is called again on every rerun of the page.

function mountInStreamlit({ parentElement: parent, data, setStateValue }) {
  if (!parent.hmlcPlayer?.root.isConnected) parent.hmlcPlayer = new Player(parent);
  const player = parent.hmlcPlayer;
  player.report = changes => {
    // Replacing the address first keeps Streamlit from adding a history entry for every step.
    const address = new URL(location);
    for (const name in changes) address.searchParams.set(name, changes[name]);
    history.replaceState(history.state, "", address);
    setStateValue("report", { changes, replacements: player.replacements, at: Date.now() });
  };
  const moved = player.moves !== data.moves || player.replacements !== data.replacements;
  if (moved) {
    player.pause();
    player.changes = {};
    player.position = { ...data.position };
  }
  if (player.fingerprint !== data.fingerprint) player.load(JSON.parse(data.scene));
  else if (moved) player.draw();
  Object.assign(player, { fingerprint: data.fingerprint, moves: data.moves, replacements: data.replacements });
}
