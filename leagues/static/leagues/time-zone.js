/** Offers the browser's own time zone to someone founding a club. */

const select = document.querySelector("select[name=time_zone]");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;

if (select instanceof HTMLSelectElement && select.value === "UTC") {
  select.value = here;
  select.value ||= "UTC";
}
