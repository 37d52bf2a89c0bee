/** Shows times in the reader's own zone, which the server cannot know for a shared fragment. */

const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function localise() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}

localise();
document.addEventListener("poll:updated", localise);
