// Follows a live feed, and shows the age of its data even while the server cannot be reached.
{
  const POLL_MS = 400;
  const STALE_S = 10;
  const { latest, stopped } = document.getElementById("live").dataset;
  const byId = (id) => document.getElementById(id);
  let seen = -1;
  let arrived = null; // on this browser's own clock, which need not agree with the server's
  let connected = true;

  function inWords(seconds) {
    if (seconds < 120) return `${seconds.toFixed(0)} s`;
    return seconds < 7200 ? `${(seconds / 60).toFixed(0)} min` : `${(seconds / 3600).toFixed(0)} h`;
  }

  function showAge() {
    const age = (Date.now() - arrived) / 1000;
    const text = arrived === null ? "No data yet" : `Newest data arrived ${inWords(Math.max(0, age))} ago`;
    byId("age").textContent = connected ? text : `No connection to Wellread. ${text}`;
    byId("age").className = `badge state state-${connected && age < STALE_S ? "done" : "needs-input"}`;
  }

  async function follow() {
    try {
      const response = await fetch(`${latest}?seen=${seen}`, { signal: AbortSignal.timeout(10000) });
      if (response.redirected) return location.reload();
      const state = await response.json();
      if (state.closed || String(state.stopped) !== stopped) return location.reload();
      seen = state.changes;
      arrived = state.age_s === null ? null : Date.now() - 1000 * state.age_s;
      for (const name of ["rock", "waveform"]) {
        if (state[name] && byId(name)) await drawPlot(byId(name), state[name], { displayModeBar: false });
      }
      if (state.newest) byId("newest").textContent = state.newest;
      byId("duration").textContent = state.duration_s.toLocaleString("en", { maximumFractionDigits: 1 });
      connected = true;
    } catch {
      connected = false;
    }
    showAge();
    setTimeout(follow, POLL_MS);
  }

  byId("close")?.addEventListener("submit", (event) => {
    if (!confirm("Close this feed? It will take no more data from the rig.")) event.preventDefault();
  });
  setInterval(showAge, 1000);
  follow();
}
