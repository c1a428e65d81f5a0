// Posts a draft's text fields as they are typed. autosave.py receives them.
if (!window.autosaving) {
  window.autosaving = true
  const unsent = new Map() // each field's latest text, by its container
  let serial = 0
  let isSending = false
  let preview

  const post = async (box, text) => {
    const token = box.className.match(/st-key-autosave-(\w+)/)[1]
    const url = new URL(`autosave/${token}/${++serial}`, location.href)
    const answer = await fetch(url, { method: "POST", body: text, keepalive: true }).catch(() => {})
    if (answer?.ok) delete box.dataset.unsaved
    else box.dataset.unsaved = `Not kept. ${answer ? await answer.text() : "Is the app running?"}`
  }
  const send = async () => {
    if (isSending) return
    isSending = true
    for (const [box, text] of unsent) {
      unsent.delete(box)
      await post(box, text)
    }
    isSending = false
  }

  addEventListener("input", ({ target }) => {
    const box = target.closest?.("[class*=st-key-autosave-]")
    if (!box) return
    unsent.set(box, target.value)
    send()
    // A text area asks for a rerun, which redraws the preview, only on Ctrl+Enter.
    clearTimeout(preview)
    const keys = { key: "Enter", ctrlKey: true, bubbles: true }
    if (target.matches("textarea"))
      preview = setTimeout(() => target.dispatchEvent(new KeyboardEvent("keydown", keys)), 600)
  })
  addEventListener("pagehide", () => unsent.forEach((text, box) => post(box, text)))
}
