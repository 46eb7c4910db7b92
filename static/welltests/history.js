// The history plot: every reading once it is zoomed, and a handle for each edge of the period.
// A handle only writes to its field in the form, so a drag and a typed time are one and the same.
{
  const SNAP_PX = 4;
  const plot = document.getElementById("history");
  const { pressures, startH } = plot.closest(".plot-body").dataset;
  const form = document.querySelector("form[data-edges]");

  const range = () => plot.layout.xaxis.range;
  const area = () => plot.querySelector(".nsewdrag[data-subplot=xy]").getBoundingClientRect();
  const hoursPerPixel = () => (range()[1] - range()[0]) / area().width;

  function addHandle(edge) {
    const field = form.elements[edge];
    const name = field.labels[0].textContent.replace(" (h)", "");
    const handle = Object.assign(document.createElement("div"), { className: "handle", tabIndex: 0, role: "slider" });
    handle.append(Object.assign(document.createElement("span"), { textContent: name }));
    handle.dataset.edge = edge;
    handle.ariaLabel = `${name} handle`;
    plot.parentElement.append(handle);

    function place() {
      const [box, frame, [first, last]] = [area(), plot.parentElement.getBoundingClientRect(), range()];
      const time = field.valueAsNumber;
      const slack = hoursPerPixel();
      handle.hidden = !(time >= first - slack && time <= last + slack);
      Object.assign(handle, { ariaValueNow: time, ariaValueMin: first, ariaValueMax: last });
      handle.style.left = `${box.left - frame.left + (time - first) / hoursPerPixel()}px`;
      handle.style.top = `${box.top - frame.top}px`;
      handle.style.height = `${box.height}px`;
    }
    function moveTo(time) {
      field.value = +Math.min(Math.max(time, range()[0]), range()[1]).toFixed(6);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }

    let grip = 0;
    handle.addEventListener("pointerdown", (event) => {
      handle.setPointerCapture(event.pointerId);
      grip = event.clientX - area().left - (field.valueAsNumber - range()[0]) / hoursPerPixel();
    });
    handle.addEventListener("pointermove", (event) => {
      if (handle.hasPointerCapture(event.pointerId)) {
        moveTo(snapped(range()[0] + (event.clientX - grip - area().left) * hoursPerPixel()));
      }
    });
    handle.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) moveTo(field.valueAsNumber + step * hoursPerPixel());
    });
    field.addEventListener("input", place);
    plot.on("plotly_afterplot", place);
    place();
  }

  function snapped(time) {
    const nearest = plot.data[0].x.reduce((a, b) => (Math.abs(b - time) < Math.abs(a - time) ? b : a));
    return Math.abs(nearest - time) < SNAP_PX * hoursPerPixel() ? nearest : time;
  }

  // The page holds only an outline of a long record, which is too coarse to pick a shut-in on.
  // A zoom is in time alone, and the pressure axis then follows what is in view.
  function followZoom() {
    const outline = { hours: plot.data[0].x, pressure: plot.data[0].y };
    const usualRange = [...plot.layout.yaxis.range];
    let wanted = String(range());
    plot.on("plotly_relayout", async () => {
      const [first, last] = range();
      if (wanted === String(range())) return;
      const asked = (wanted = String(range()));
      const zoomed = last - first < 0.9 * (outline.hours.at(-1) - outline.hours[0]);
      const close = (zoomed && (await readings(first, last))) || { hours: [], pressure: [] };
      if (asked !== wanted) return;
      // The outline stays on either side, so that a double click still finds the whole record.
      const before = outline.hours.filter((time) => time < close.hours[0]).length;
      const after = outline.hours.filter((time) => time <= close.hours.at(-1)).length;
      const [x, y] = ["hours", "pressure"].map((name) => [
        ...outline[name].slice(0, before), ...close[name], ...outline[name].slice(after),
      ]);
      const inView = y.filter((_, i) => x[i] >= first && x[i] <= last);
      const [low, high] = [Math.min(...inView), Math.max(...inView)];
      const margin = (high - low) / 12;
      await Plotly.update(
        plot,
        { x: [x], y: [y], mode: zoomed && inView.length < 300 ? "lines+markers" : "lines" },
        { "yaxis.range": zoomed && margin > 0 ? [low - margin, high + margin] : [...usualRange] },
        [0],
      );
    });
  }

  async function readings(first, last) {
    if (!pressures) return null;
    const response = await fetch(`${pressures}&${new URLSearchParams({ first, last })}`).catch(() => null);
    return response?.ok && !response.redirected ? response.json() : null;
  }

  function zoomToStart() {
    const start = form ? form.elements.start.valueAsNumber : Number(startH);
    const times = plot.data[0].x;
    const whole = times.at(-1) - times[0];
    const reach = Math.max(Math.min(whole / 100, (range()[1] - range()[0]) / 10), 0.002);
    if (Number.isFinite(start)) Plotly.relayout(plot, { "xaxis.range": [start - reach, start + reach] });
  }

  plot.addEventListener("plotted", () => {
    followZoom();
    document.getElementById("zoom-start").addEventListener("click", zoomToStart);
    if (form && !form.elements.start.matches(":disabled")) ["start", "end"].forEach(addHandle);
  });
}
