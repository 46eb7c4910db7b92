// Ties the depth track to the label form and to the Grad-CAM panel.
{
  const plot = document.getElementById("depth-track");
  const form = document.getElementById("label-form");
  const field = (name) => form.elements[`label-${name}`];
  const second = document.getElementById("choose-window")?.elements.second;
  const wholeLog = document.getElementById("whole-log");
  let pendingClick;

  const band = (y0, y1, color, fillcolor) => ({
    type: "rect", layer: "above", xref: "paper", x0: 0, x1: 1, y0, y1, fillcolor, line: { color, width: 1.5 },
  });
  const nearest = (distance) => plot.layout.meta.cells.reduce((a, b) => (distance(b) < distance(a) ? b : a));

  function mark() {
    if (!plot.layout) return;
    const shapes = [];
    if (second?.validity.valid) {
      const [top, base] = nearest(([, , time]) => Math.abs(time - second.valueAsNumber));
      shapes.push(band(top, base, "#e0218a", "rgba(224, 33, 138, 0.08)"));
    }
    if (form && field("end").valueAsNumber > field("start").valueAsNumber) {
      shapes.push(band(field("start").valueAsNumber, field("end").valueAsNumber, "#0072b2", "rgba(0, 114, 178, 0.16)"));
    }
    Plotly.relayout(plot, { shapes, selections: [] });
  }

  function propose(top, base, corrects = "") {
    [field("start").value, field("end").value, field("corrects").value] = [top, base, corrects];
    mark();
    field("rock").focus({ preventScroll: true });
    form.scrollIntoView({ block: "nearest" });
  }

  function setDrag(mode) {
    Plotly.relayout(plot, { dragmode: mode });
    for (const button of document.querySelectorAll("[data-drag]")) {
      button.ariaPressed = button.classList.toggle("active", button.dataset.drag === mode);
    }
  }

  function explain(depth) {
    second.value = Number(nearest(([top, base]) => Math.max(top - depth, depth - base))[2].toFixed(6));
    second.dispatchEvent(new Event("change", { bubbles: true }));
    document.getElementById("window").scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  plot.addEventListener("plotted", () => {
    const { minallowed: top, maxallowed: base } = plot.layout.yaxis;
    const isZoomed = () => plot.layout.yaxis.range[0] - plot.layout.yaxis.range[1] < 0.999 * (base - top);
    // On a touch screen a drag scrolls the page until a button says otherwise.
    if (!matchMedia("(pointer: coarse)").matches) setDrag(form && !second ? "select" : "zoom");
    mark();
    wholeLog.addEventListener("click", () => Plotly.relayout(plot, { "yaxis.range": [base, top] }));
    plot.on("plotly_relayout", () => wholeLog.classList.toggle("invisible", !isZoomed()));
    plot.on("plotly_selected", (selection) => {
      if (!selection?.range) return;
      const depths = selection.range.y.map((depth) => Math.min(Math.max(depth, top), base));
      propose(Math.min(...depths).toFixed(2), Math.max(...depths).toFixed(2));
    });
    plot.on("plotly_click", ({ event }) => {
      if (!second) return;
      const frame = plot.querySelector(".nsewdrag").getBoundingClientRect();
      const [deep, shallow] = plot.layout.yaxis.range;
      const depth = shallow + ((event.clientY - frame.top) / frame.height) * (deep - shallow);
      // On a zoomed plot this may be half of the double click that resets it.
      clearTimeout(pendingClick);
      pendingClick = setTimeout(() => explain(depth), isZoomed() ? 350 : 0);
    });
    plot.on("plotly_doubleclick", () => clearTimeout(pendingClick));
  });

  second?.addEventListener("change", mark);
  form?.addEventListener("input", ({ target }) => target.type === "number" && mark());
  document.getElementById("smoothing")?.addEventListener("change", ({ currentTarget }) => currentTarget.submit());
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-drag], [data-corrects]");
    const { drag, corrects, top, base } = button?.dataset ?? {};
    if (drag) setDrag(button.ariaPressed === "true" ? false : drag);
    if (corrects) propose(top, base, corrects);
  });
}
