// Draws the stops that slider.py has sent ahead. The address says which one, but for during a drag.
const SLIDE = { duration: 220, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" }
const REST_MS = 200 // before the server hears of a move, so that a run of key presses is one rerun

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".blend")
  root.slider ??= new Slider(root)
  root.slider.update(data)
  return () => root.slider.stopListening()
}

class Slider {
  cells = new Map() // list items, by the row of their outfit
  drawn = null // the percentage whose cells are in the grid
  isMoving = false

  constructor(root) {
    this.root = root
    this.input = root.querySelector("input")
    this.grid = root.querySelector("ul")
    this.divider = document.createElement("li")
    this.divider.innerHTML = '<p class="blends-end"></p>'
    this.input.oninput = () => {
      this.isMoving = true
      this.draw()
    }
    // A drag that ends where it began fires no change event.
    for (const type of ["change", "pointerup", "blur"])
      this.input.addEventListener(type, () => this.writeAddress())
  }

  // Takes what the server has sent, which it does on every rerun.
  update(data) {
    const isNew = data.token !== this.data?.token
    this.data = data
    if (isNew) {
      this.cells = new Map()
      this.drawn = null
      this.drawEnds()
    }
    this.stopListening()
    this.listening = new AbortController()
    const { signal } = this.listening
    addEventListener("parcel", () => this.unpack(), { signal })
    addEventListener("parcel", () => this.draw(), { signal })
    addEventListener("popstate", () => this.readAddress(), { signal })
    this.unpack()
    this.readAddress()
  }

  stopListening() {
    this.listening?.abort()
  }

  // Makes the cells of the parcels that have come, and has their photos decoded before they show.
  unpack() {
    for (const { contents } of document.querySelectorAll(".parcel")) {
      if (contents?.token !== this.data.token) continue
      for (const [row, html] of Object.entries(contents.cells)) {
        if (this.cells.has(Number(row))) continue
        const cell = document.createElement("li")
        cell.innerHTML = html
        cell.querySelector("img").decode().catch(() => {}) // a broken photo shows its alt text
        this.cells.set(Number(row), cell)
      }
    }
  }

  // The server's share may answer an earlier move, so it counts only if the address names no stop.
  readAddress() {
    const mix = new URLSearchParams(location.search).get("mix")
    const named = Object.entries(this.data.stops).find(([, stop]) => stop.mix === mix)
    if (!this.isMoving) this.input.value = named?.[0] ?? this.data.share
    this.draw()
  }

  writeAddress() {
    if (!this.isMoving) return
    this.isMoving = false
    const url = this.address()
    if (url.href === location.href) return
    history.pushState({}, "", url)
    // The rest of the page has links and downloads that depend on the mix.
    clearTimeout(this.timer)
    this.timer = setTimeout(() => {
      const event = new PopStateEvent("popstate", { state: { isSliderMove: true } })
      if (location.href === url.href) dispatchEvent(event)
    }, REST_MS)
  }

  address(base = location.href) {
    const url = new URL(base)
    url.searchParams.set("mix", this.data.stops[this.input.value].mix)
    return url
  }

  drawEnds() {
    const { styles, step } = this.data
    const [first, second] = styles
    this.input.step = step
    this.input.ariaLabel = `From ${first.name} to ${second.name}`
    this.input.style.background = `linear-gradient(to right, ${first.colour}, ${second.colour})`
    this.root.querySelectorAll(".end").forEach((end, i) => (end.innerHTML = styles[i].photo))
    this.root.querySelectorAll(".ends span").forEach((e, i) => (e.textContent = styles[i].name))
  }

  draw() {
    const share = this.input.valueAsNumber
    if (share === this.drawn) return
    const stop = this.data.stops[share]
    const percents = [`${100 - share}%`, `${share}%`]
    this.root.querySelectorAll(".ends b").forEach((label, i) => (label.textContent = percents[i]))
    this.input.ariaValueText = this.data.styles.map((s, i) => `${percents[i]} ${s.name}`).join(", ")
    const summary = this.root.querySelector(".summary")
    summary.textContent = stop.summary
    summary.classList.toggle("none", !stop.blends)

    const items = stop.rows.map((row) => this.cells.get(row))
    const isComplete = items.every(Boolean)
    this.grid.ariaBusy = String(!isComplete)
    this.drawn = isComplete ? share : null
    if (!isComplete) return // its parcel is on the way
    for (const item of items) {
      const link = item.querySelector("a")
      link.href = this.address(link.href) // for a new tab
    }
    if (stop.end) {
      this.divider.firstChild.textContent = stop.end
      items.splice(stop.blends, 0, this.divider)
    }
    this.arrange(items)
  }

  // Puts the items in the grid, and slides each from where it was on the screen (FLIP).
  arrange(items) {
    const old = [...this.grid.children]
    const before = new Map(old.map((item) => [item, item.getBoundingClientRect()]))
    for (const animation of this.grid.getAnimations({ subtree: true })) animation.cancel()
    // An item that stays in the document need not be laid out and painted again.
    for (const item of old) if (!items.includes(item)) item.remove()
    items.forEach((item, i) => {
      const occupant = this.grid.children[i] ?? null
      if (occupant !== item) this.grid.insertBefore(item, occupant)
    })
    if (!old.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return
    const after = items.map((item) => item.getBoundingClientRect())
    items.forEach((item, i) => {
      const from = before.get(item)
      if (!from) {
        item.animate({ opacity: [0.35, 1] }, SLIDE)
      } else if (from.x !== after[i].x || from.y !== after[i].y) {
        const offset = `translate(${from.x - after[i].x}px, ${from.y - after[i].y}px)`
        item.animate({ transform: [offset, "none"] }, SLIDE)
      }
    })
  }
}
