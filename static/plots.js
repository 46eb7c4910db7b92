// Draws each figure of the {% plot %} tag in the page's theme, and fires "plotted" on its element.
{
  const THEMES = {
    light: { text: "#374151", grid: "#e9ebef", line: "#c4c9d2", paper: "#ffffff" },
    dark: { text: "#d5d9e0", grid: "#33373e", line: "#555b66", paper: "#22252b" },
  };
  const CONFIG = {
    responsive: true,
    displaylogo: false,
    showSendToCloud: false, // or the toolbar offers to send a well's data to Plotly's servers
    modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d"],
  };

  function template() {
    const theme = THEMES[document.documentElement.dataset.bsTheme];
    const axis = {
      automargin: true,
      gridcolor: theme.grid,
      linecolor: theme.line,
      zeroline: false,
      exponentformat: "power",
      minexponent: 5,
      title: { standoff: 8 },
    };
    return {
      layout: {
        font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: theme.text },
        paper_bgcolor: "rgba(0,0,0,0)",
        plot_bgcolor: "rgba(0,0,0,0)",
        margin: { l: 56, r: 12, t: 28, b: 44 },
        legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
        hoverlabel: { bgcolor: theme.paper, bordercolor: theme.line, font: { color: theme.text } },
        modebar: { bgcolor: "rgba(0,0,0,0)", color: theme.line, activecolor: theme.text },
        // On a touch screen a drag should scroll the page.
        dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
        xaxis: axis,
        yaxis: axis,
      },
    };
  }

  // Also for pages that fetch their figures.
  window.drawPlot = (element, { data, layout }, config = {}) =>
    Plotly.react(element, data, { ...layout, template: template() }, { ...CONFIG, ...config });

  async function draw(element) {
    element.dataset.drawn = "";
    await drawPlot(element, JSON.parse(element.nextElementSibling.textContent));
    element.dispatchEvent(new Event("plotted", { bubbles: true }));
  }

  const drawNew = () => document.querySelectorAll(".plot:not([data-drawn])").forEach(draw);
  document.addEventListener("DOMContentLoaded", drawNew);
  document.addEventListener("htmx:afterSettle", drawNew);
  document.addEventListener("themechange", () => {
    for (const element of document.querySelectorAll(".js-plotly-plot")) {
      Plotly.relayout(element, { template: template() });
    }
  });
}
