// A flow period's page: the log-log plot's height, overlays, and the engineer's form.
{
  const AXES = ["well", "reservoir", "boundary"];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const form = document.getElementById("adjust");
  const loglog = document.getElementById("loglog");
  const startH = Number(document.querySelector("[data-start-h]").dataset.startH);

  // Plotly keeps the decades equal by widening a range. The right height leaves it little to widen.
  function fitHeight() {
    const { xaxis, yaxis } = JSON.parse(loglog.nextElementSibling.textContent).layout;
    const decades = ({ range }) => range[1] - range[0];
    const share = 1 - (yaxis.domain?.[0] ?? 0);
    let width = 0;
    new ResizeObserver(() => {
      if (width === loglog.clientWidth) return;
      width = loglog.clientWidth;
      const needed = ((width - 70) * decades(yaxis)) / decades(xaxis) / share + 90;
      const height = Math.round(Math.min(Math.max(needed, Math.min(width, 520)), 640));
      loglog.style.height = `${height}px`;
      Plotly.relayout(loglog, { height, width, "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range] });
    }).observe(loglog);
  }

  function showOverlays(plot) {
    const shown = all("#candidates [data-candidate]").map((button) => button.ariaPressed === "true");
    const stale = [...plot.data.keys()].filter((i) => "meta" in plot.data[i] && plot.data[i].visible !== shown[plot.data[i].meta]);
    if (stale.length) Plotly.restyle(plot, { visible: stale.map((i) => shown[plot.data[i].meta]) }, stale);
  }

  for (const button of all("[data-candidate]")) {
    button.addEventListener("click", () => {
      const pressed = button.ariaPressed !== "true";
      for (const twin of all(`[data-candidate="${button.dataset.candidate}"]`)) twin.ariaPressed = pressed;
      all(".js-plotly-plot").forEach(showOverlays);
    });
  }

  // The form's stretches as bands. The log-log plot counts its time from the period's start.
  function shadeStretches(plot) {
    const shift = plot === loglog ? startH : 0;
    const earliest = plot === loglog ? 10 ** (plot.layout.xaxis.range[0] - 2) : -Infinity;
    const bands = form.elements.excluded.value
      .split("\n")
      .map((line) => line.split("to").map((time) => parseFloat(time) - shift))
      .filter(([first, last]) => last > Math.max(first, earliest))
      .map(([first, last]) => ({ ...plot.layout.meta.excluded, x0: Math.max(first, earliest), x1: last }));
    const others = (plot.layout.shapes ?? []).filter(({ name }) => name !== "excluded");
    Plotly.relayout(plot, { shapes: [...others, ...bands] });
  }

  function excludeByDragging(plot, button) {
    let usual;
    function arm(armed) {
      if (armed) usual = plot.layout.dragmode ?? null;
      button.ariaPressed = armed;
      button.classList.toggle("active", armed);
      button.textContent = armed ? "Drag across the stretch" : "Exclude a stretch";
      Plotly.update(plot, { selectedpoints: null }, { dragmode: armed ? "select" : usual, selectdirection: "h", selections: [] });
    }
    button.addEventListener("click", () => arm(button.ariaPressed !== "true"));
    plot.on("plotly_selected", (selection) => {
      if (!selection?.range || button.ariaPressed !== "true") return;
      const field = form.elements.excluded;
      const times = selection.range.x.map((time) => +(time + (plot === loglog ? startH : 0)).toFixed(6));
      field.value = `${field.value.trim()}\n${Math.min(...times)} to ${Math.max(...times)}`.trim();
      arm(false);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    });
    form.elements.excluded.addEventListener("input", () => shadeStretches(plot));
  }

  document.addEventListener("plotted", ({ target: plot }) => {
    if (plot === loglog) fitHeight();
    showOverlays(plot);
    const button = document.querySelector(`[data-excludes-on="${plot.id}"]`);
    if (button) excludeByDragging(plot, button);
  });

  if (form) {
    form.addEventListener("input", () => all("[data-shown-once-edited]").forEach((button) => (button.hidden = false)));
    // A model is chosen whole: one part brings in the fit's other two, and "Automatic" clears them.
    const selects = AXES.map((axis) => form.elements[axis]);
    for (const changed of selects) {
      changed.addEventListener("change", () => {
        for (const select of selects) select.value = changed.value && (select.value || select.dataset.fitted);
      });
    }
    for (const button of all("[data-chooses]")) {
      button.addEventListener("click", () => button.dataset.chooses.split(" ").forEach((part, i) => (selects[i].value = part)));
    }
  }
}
