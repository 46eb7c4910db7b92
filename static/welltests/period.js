// A flow period's page: its plots, their overlays, and the engineer's form.
{
  const AXES = ["well", "reservoir", "boundary"];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const form = document.getElementById("adjust");
  const loglog = document.getElementById("loglog");
  const startH = Number(document.querySelector("[data-start-h]").dataset.startH);

  // One at a time, so that the log-log plot is on the screen before the rest are begun.
  async function drawPlots() {
    const plots = all(".plot");
    for (const plot of plots) plot.dataset.drawn = "";
    for (const plot of plots) {
      const { data, layout } = JSON.parse(plot.nextElementSibling.textContent);
      if (plot === loglog) {
        // Plotly keeps the decades equal by widening a range. A box of this shape leaves it little to widen.
        const decades = ({ range }) => range[1] - range[0];
        plot.style.setProperty("--shape", decades(layout.xaxis) / (decades(layout.yaxis) + 0.5));
        // On a phone the legend takes two rows, and would run into the toolbar.
        if (plot.clientWidth < 500) {
          Object.assign(layout, { margin: { t: 28 }, legend: { y: 0, yref: "container", xref: "container" } });
        }
      }
      if (plot.closest(".fills")) delete layout.height;
      await drawPlot(plot, { data, layout });
      plot.dispatchEvent(new Event("plotted", { bubbles: true }));
      await new Promise((resume) => setTimeout(resume, 20));
    }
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
      const end = form.elements.end.valueAsNumber || Infinity;
      const times = selection.range.x.map((time) => +Math.min(time + (plot === loglog ? startH : 0), end).toFixed(6));
      field.value = `${field.value.trim()}\n${Math.min(...times)} to ${Math.max(...times)}`.trim();
      arm(false);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    });
    form.elements.excluded.addEventListener("input", () => shadeStretches(plot));
  }

  document.addEventListener("plotted", ({ target: plot }) => {
    showOverlays(plot);
    // A fit in a legend acts as its candidate's button, so that the plots never disagree.
    plot.on("plotly_legendclick", ({ curveNumber }) => {
      const candidate = document.querySelector(`[data-candidate="${plot.data[curveNumber].meta}"]`);
      candidate?.click();
      return !candidate;
    });
    plot.on("plotly_legenddoubleclick", () => false);
    const button = document.querySelector(`[data-excludes-on="${plot.id}"]`);
    if (button) excludeByDragging(plot, button);
  });

  drawPlots();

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
