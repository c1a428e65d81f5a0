// Hands photos that are pasted, or dropped anywhere on the page, to the drop zone's uploader.
if (!window.takesPhotos) {
  window.takesPhotos = true
  const input = () => document.querySelector(".st-key-dropzone input[type=file]")
  const mark = (isOver) => document.body.classList.toggle("dropping", isOver)
  const hand = (files) => {
    input().files = files
    input().dispatchEvent(new Event("change", {bubbles: true}))
  }

  // The server loads its models while the user fetches a photo.
  let hasAnnounced = false
  const announce = () => {
    const button = document.querySelector(".st-key-photo-is-coming button")
    if (button && !hasAnnounced) button.click()
    hasAnnounced ||= Boolean(button)
  }
  addEventListener("blur", announce)
  addEventListener("focusin", (event) => event.target.closest?.(".st-key-dropzone") && announce())

  let isFromPage = false // a tile that slips under the pointer is not an upload
  addEventListener("dragstart", () => (isFromPage = true))
  addEventListener("dragend", () => (isFromPage = false))
  const isWanted = (event) => input() && !isFromPage && event.dataTransfer.types.includes("Files")
  addEventListener("dragover", (event) => {
    if (!isWanted(event)) return
    event.preventDefault()
    mark(true)
    announce()
  }, true)
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false), true)
  addEventListener("drop", (event) => {
    mark(false)
    if (!isWanted(event) || event.target.closest("[data-testid=stFileUploaderDropzone]")) return
    event.preventDefault()
    hand(event.dataTransfer.files)
  }, true)

  addEventListener("paste", (event) => {
    const {files, types} = event.clipboardData
    // Cells that were copied from a spreadsheet come with a picture of themselves.
    const isTyping = event.target.matches?.("input, textarea") && types.includes("text/plain")
    if (!input() || !files.length || isTyping) return
    event.preventDefault()
    hand(files)
  })
}
