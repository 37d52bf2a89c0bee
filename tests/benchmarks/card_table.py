"""Four-point Pitch played card by card, at many tables at once, for the ratings benchmark.

Nothing here knows how ratings work. Everyone follows the same sensible habits, and a player's
skill is only how seldom they lapse into a wild bid or a card picked at random.

A card is 13 × suit + rank, with ranks from 0 (the two) to 12 (the ace). Seats 0 and 2 are side 0.
"""

from typing import NamedTuple

import numpy as np

TARGET = 11
JACK = 9
GAME_COUNT = np.array([0] * 8 + [10, 1, 2, 3, 4], dtype=np.int8)
TRUMP_WORTH = np.array([0.3] * 9 + [0.6, 0.5, 0.75, 1.2], dtype=np.float32)
WORTH_TO_BID = np.array([1.35, 2.3, 3.3], dtype=np.float32)


class Hands(NamedTuple):
    """One hand at each table. `tricks` is by table, trick and order of play."""

    bidder: np.ndarray
    bid: np.ndarray
    tricks: np.ndarray
    change: np.ndarray
    made: np.ndarray


def play_games(lapses, rng):
    """Play a game at each row of four lapse rates. Returns the totals and the winning sides."""
    totals = np.zeros((len(lapses), 2), dtype=int)
    winner = np.full(len(lapses), -1)
    dealer = rng.integers(4, size=len(lapses))
    while (live := np.flatnonzero(winner < 0)).size:
        hands = play_hands(lapses[live], dealer[live], rng)
        totals[live] += hands.change
        rows, side = np.arange(len(live)), hands.bidder % 2
        out = totals[live] >= TARGET
        defenders_out = np.where(out[rows, 1 - side], 1 - side, -1)
        winner[live] = np.where(hands.made & out[rows, side], side, defenders_out)
        dealer = (dealer + 1) % 4
    return totals, winner


def play_hands(lapses, dealer, rng):
    tables = len(lapses)
    rows = np.arange(tables)
    pack = np.tile(np.arange(52, dtype=np.int8), (tables, 1))
    cards = rng.permuted(pack, axis=1)[:, :24].reshape(tables, 4, 6)
    bidder, bid, trump = _auction(cards, lapses, dealer, rng)
    tricks, captors = _play_tricks(cards, lapses, bidder, trump, rng)
    taken = _count_points(tricks.reshape(tables, 24), np.repeat(captors, 4, axis=1), trump)
    made = taken[rows, bidder % 2] >= bid
    taken[rows[~made], bidder[~made] % 2] = -bid[~made]
    return Hands(bidder, bid, tricks, taken, made)


def _auction(cards, lapses, dealer, rng):
    rows = np.arange(len(cards))
    suits, worths = cards // 13, TRUMP_WORTH[cards % 13]
    worth = np.stack([(worths * (suits == suit)).sum(axis=2) for suit in range(4)], axis=2)
    misjudged = (rng.random(lapses.shape) < lapses) * rng.normal(0, 0.8, lapses.shape)
    limit = 1 + np.searchsorted(WORTH_TO_BID, worth.max(axis=2) + misjudged)
    bidder, bid = dealer.copy(), np.ones(len(cards), dtype=int)
    for turn in range(1, 5):
        seat = (dealer + turn) % 4
        raises = limit[rows, seat] > bid
        bidder[raises], bid[raises] = seat[raises], limit[rows, seat][raises]
    return bidder, np.maximum(bid, 2), worth[rows, bidder].argmax(axis=1).astype(np.int8)


def _play_tricks(cards, lapses, bidder, trump, rng):
    tables = len(cards)
    rows = np.arange(tables)
    held = np.ones(cards.shape, dtype=bool)
    tricks = np.empty((tables, 6, 4), dtype=np.int8)
    captors = np.empty((tables, 6), dtype=np.int8)
    leader = bidder
    for trick in range(6):
        led = trump if trick == 0 else None
        best, ahead, prize = np.full(tables, -1, np.int8), leader, np.zeros(tables, np.int8)
        for turn in range(4):
            seat = (leader + turn) % 4
            hand, left = cards[rows, seat], held[rows, seat]
            suit, rank = np.divmod(hand, 13)
            is_trump = suit == trump[:, None]
            follows = np.ones_like(left) if led is None else suit == led[:, None]
            can_follow = (left & follows).any(axis=1, keepdims=True)
            legal = left & (follows | is_trump | ~can_follow)
            power = np.where(is_trump, rank + 13, np.where(follows, rank, -1))
            value = GAME_COUNT[rank] + is_trump * np.int8(20) * ((rank == JACK) | (rank <= 1))

            if turn == 0:
                liking = power - value
            else:
                partner_ahead = (ahead % 2 == seat % 2)[:, None]
                liking = _liking(power, value, best[:, None], prize[:, None], partner_ahead, turn)
            lapse = rng.random(tables) < lapses[rows, seat]
            liking[lapse] = rng.integers(100, size=(lapse.sum(), 6), dtype=np.int8)
            choice = np.where(legal, liking, -128).argmax(axis=1)

            held[rows, seat, choice] = False
            tricks[:, trick, turn] = hand[rows, choice]
            led = suit[rows, choice] if turn == 0 else led
            ahead = np.where(power[rows, choice] > best, seat, ahead)
            best = np.maximum(best, power[rows, choice])
            prize += value[rows, choice] // 2
        leader = ahead
        captors[:, trick] = ahead % 2
    return tricks, captors


def _liking(power, value, best, prize, partner_ahead, turn):
    """Feed a partner who is safe, take a trick that is worth it, or else throw rubbish."""
    last = turn == 3
    takes = power > best
    safe = last | (np.maximum(power, best) >= 23)
    rubbish = -value - power
    feed = np.where(power < 13, value, value - 15) - power // 4
    take = np.where(safe, value + prize * 2 - power // 2 + 4, prize * 2 - value - 8)
    fed = partner_ahead & (last | (best >= 23))
    return np.where(fed, feed, np.where(takes, take, rubbish)).astype(np.int8)


def _count_points(cards, captors, trump):
    rows = np.arange(len(cards))
    suit, rank = np.divmod(cards, 13)
    is_trump = suit == trump[:, None]
    taken = np.zeros((len(cards), 2), dtype=int)
    taken[rows, captors[rows, np.where(is_trump, rank, -1).argmax(axis=1)]] += 1
    taken[rows, captors[rows, np.where(is_trump, rank, 13).argmin(axis=1)]] += 1
    counts = [(GAME_COUNT[rank] * (captors == side)).sum(axis=1) for side in (0, 1)]
    for side in (0, 1):
        taken[:, side] += (is_trump & (rank == JACK) & (captors == side)).any(axis=1)
        taken[:, side] += counts[side] > counts[1 - side]
    return taken
