// A line's list of choices holds only the likeliest items, since a page has hundreds of lists. The one in use gets them all.
{
  const form = document.getElementById("matches");
  const complete = (event) => {
    const group = event.target.closest("select")?.querySelector("optgroup");
    const all = document.getElementById("all-items").content;
    if (!group || group.children.length === all.children.length) return;
    const chosen = group.parentElement.value;
    group.replaceChildren(all.cloneNode(true));
    group.parentElement.value = chosen;
  };
  form?.addEventListener("pointerdown", complete);
  form?.addEventListener("focusin", complete);

  // Turning the page would drop what was chosen on this one.
  let unsent = false;
  form?.addEventListener("change", (event) => (unsent ||= event.target.matches("select")));
  form?.addEventListener("submit", () => (unsent = false));
  addEventListener("beforeunload", (event) => unsent && event.preventDefault());
}
