{
  // After Back, a browser shows the boxes as they were left, which is as they were for the page that came next.
  addEventListener("pageshow", (event) => {
    if (event.persisted) document.querySelectorAll("form[data-filters]").forEach((form) => form.reset());
  });

  for (const all of document.querySelectorAll("[data-tick-all]")) {
    const boxes = [...all.form.querySelectorAll("tbody [type=checkbox]")];
    const follow = () => { all.checked = boxes.every((box) => box.checked); };
    all.hidden = false;
    all.addEventListener("input", () => boxes.forEach((box) => { box.checked = all.checked; }));
    all.form.addEventListener("change", follow);
    follow();
  }
}
