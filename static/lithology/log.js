// Keeps the plots along a log at one zoom, and ties a click on any of them to the Grad-CAM panel.
{
  const form = document.getElementById("choose-window");
  const second = form?.elements.second;
  const plots = new Set();
  const showPanel = () => document.getElementById("why").scrollIntoView({ block: "nearest", behavior: "smooth" });
  let pendingClick;

  function mark(plot) {
    const x0 = second.valueAsNumber;
    const box = { type: "rect", yref: "paper", y0: 0, y1: 1, x0, x1: x0 + Number(second.step) };
    const look = { line: { color: "#e0218a", width: 2 }, fillcolor: "rgba(224, 33, 138, 0.08)" };
    const faults = plot.layout.shapes?.filter((shape) => shape.name) ?? [];
    Plotly.relayout(plot, { shapes: second.validity.valid ? [...faults, { ...box, ...look }] : faults });
  }

  const announce = () => second.dispatchEvent(new Event("change", { bubbles: true }));

  function choose(time) {
    const start = Math.floor(time / second.step + 1e-6) * second.step;
    second.value = Number(Math.min(start, second.max).toFixed(6));
    announce();
  }

  function follow(leader) {
    const range = leader.layout.xaxis.range;
    for (const plot of plots) {
      if (String(plot.layout.xaxis.range) !== String(range)) Plotly.relayout(plot, { "xaxis.range": [...range] });
    }
  }

  document.addEventListener("plotted", ({ target: plot }) => {
    if (!plot.closest(".along-log")) return;
    plots.add(plot);
    plot.on("plotly_relayout", (change) => {
      if (Object.keys(change).some((key) => key.startsWith("xaxis."))) follow(plot);
    });
    if (!form) return;
    mark(plot);
    plot.on("plotly_click", ({ points: [point] }) => {
      const open = () => {
        choose(point.x);
        if (plot.id !== "track") showPanel();
      };
      // On a zoomed plot this may be half of the double click that resets it.
      const { range, maxallowed } = plot.layout.xaxis;
      clearTimeout(pendingClick);
      pendingClick = setTimeout(open, range[1] - range[0] < maxallowed ? 350 : 0);
    });
    plot.on("plotly_doubleclick", () => clearTimeout(pendingClick));
  });

  second?.addEventListener("change", () => plots.forEach(mark));
  document.addEventListener("click", ({ target }) => {
    const { step, second: time } = target.closest("[data-step], [data-second]")?.dataset ?? {};
    if (time) choose(Number(time));
    if (step) {
      second.stepUp(Number(step));
      announce();
    }
  });
  // Plotly holds on to a chart that has left the page until it is told.
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (target.id === "gradcam") Plotly.purge(target);
  });
}
