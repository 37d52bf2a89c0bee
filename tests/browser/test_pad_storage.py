"""Storage that is cut off or does not answer, in Chromium and in WebKit."""

import pytest

from tests.browser.devices import Scorer
from tests.browser.pad import quick_game

pytestmark = pytest.mark.drill

# Keeps the transaction that stores the next hand open, until `holding` is unset.
HOLD_THE_SAVE = """void (() => {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (game) {
    if (game.outbox.some((parcel) => !parcel.sent)) {
      IDBObjectStore.prototype.put = put;
      window.holding = true;
      const busy = () => window.holding && (this.count().onsuccess = () => busy());
      busy();
      document.body.dataset.holding = game.outbox[game.outbox.length - 1].id;
    }
    return put.call(this, game);
  };
})()"""


def test_a_hand_counts_once_if_its_save_is_left_or_stalls(new_device):
    game, phone = quick_game(target=21), new_device()
    pad = Scorer(phone)

    def begin_saving(bidder):
        pad.bid(bidder, 2)
        phone.run("delete document.body.dataset.holding")
        phone.run(HOLD_THE_SAVE)
        pad.save()
        phone.until("body[data-holding]", bool)

    phone.open(game.get_scoring_url())
    pad.has_sent(0, 0)

    # The page that was left must not block a new one.
    begin_saving("Ann")
    phone.open("/rules/")
    phone.open(f"/g/{game.pk}/pad/")
    pad.has_sent(0, 0)
    pad.save()
    pad.has_sent(4, 0)

    # A page that the browser kept finishes its save. One that it did not still has the taps.
    begin_saving("Bea")
    phone.open("/rules/")
    phone.back()
    if not phone.run("'holding' in window"):
        pad.save()
    pad.has_sent(4, 4)

    begin_saving("Cal")
    phone.shows("storage is not answering", ".stalled")
    assert phone.run("document.querySelector('.stalled a').pathname") == f"/g/{game.pk}/form/"
    phone.has(".total", ["4", "4"])
    phone.run("window.holding = false")
    pad.has_sent(8, 4)
    phone.has(".stalled", [])

    game.refresh_from_db()
    assert (game.totals, game.hands.count(), game.held) == ([8, 4], 3, 0)
