// Plotly's hover labels cannot hold a picture, and Streamlit reports a lasso point by point.
const REST_MS = 40 // on one point, before its photo is asked for
const LOOK_MS = 200 // between looks for the chart, which Streamlit may draw anew

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const tip = parentElement.querySelector("figure")
  const [image, caption] = tip.children
  const show = () => (tip.hidden = !data.photo || tip.row !== data.row)
  if (data.photo) [image.src, caption.textContent] = [data.photo, data.caption]
  show()

  const listeners = {
    plotly_hover({ points, event }) {
      tip.row = points[0].customdata
      const [x, y] = [event.clientX, event.clientY]
      tip.style.left = `${x + 180 > innerWidth ? x - 166 : x + 16}px`
      tip.style.top = `${Math.max(0, Math.min(y - 110, innerHeight - 280))}px`
      show()
      clearTimeout(tip.timer)
      tip.timer = setTimeout(setStateValue, REST_MS, "row", tip.row)
    },
    plotly_unhover() {
      clearTimeout(tip.timer)
      tip.row = null
      show()
    },
    plotly_click({ points }) {
      listeners.plotly_unhover()
      setTriggerValue("chosen", { row: points[0].customdata })
    },
    plotly_selected(selection) {
      if (selection?.lassoPoints) setTriggerValue("chosen", selection.lassoPoints)
    },
  }
  const listen = () => {
    const chart = document.querySelector(".st-key-map .js-plotly-plot")
    for (const [name, listener] of chart?.on ? Object.entries(listeners) : []) {
      if (tip.listeners) chart.removeListener(name, tip.listeners[name])
      chart.on(name, listener)
    }
    if (chart?.on) [tip.listeners, chart.dataset.ready] = [listeners, true]
  }
  clearInterval(tip.looking)
  tip.looking = setInterval(listen, LOOK_MS)
  listen()
  return () => clearInterval(tip.looking)
}
