"""Deals, redraws and plays real hands. It shares no code with the referee, whom it checks."""

from dataclasses import dataclass, field

FACES = {"J": 11, "Q": 12, "K": 13, "A": 14}
GAME = {10: 10, 14: 4, 13: 3, 12: 2, 11: 1}
OTHER = dict(zip("SCHD", "CSDH", strict=True))
OWN_SUIT = {"jack": "J", "ten": "10", "three": "3", "five": "5", "nine": "9"}
OTHER_SUIT = {"off_jack": "J", "off_ace": "A", "off_three": "3", "off_five": "5"}
JOKERS = {"joker": "HJ", "high_joker": "HJ", "low_joker": "LJ"}


def rank(card):
    return {"HJ": 10.3, "LJ": 10.2}.get(card) or FACES.get(card[:-1]) or int(card[:-1])


def new_pack(rules):
    plain = [f"{face}{suit}" for suit in "SHDC" for face in [*range(2, 11), *FACES]]
    return plain + [JOKERS[point.key] for point in rules.points if point.key in JOKERS]


@dataclass
class Deal:
    """Seats are numbers, and `bidder` leads."""

    rules: object
    players: int
    bidder: int
    trump: str
    tricks: list = field(default_factory=list)
    holder: dict = field(default_factory=dict)
    captor: dict = field(default_factory=dict)
    winners: list = field(default_factory=list)
    # (trick, place in it, seat, a card that could not be played there)
    forbidden: list = field(default_factory=list)

    def __post_init__(self):
        cards = {key: face + self.trump for key, face in OWN_SUIT.items()} | JOKERS
        cards |= {key: face + OTHER[self.trump] for key, face in OTHER_SUIT.items()}
        self.scoring = {p.key: cards[p.key] for p in self.rules.points if p.key in cards}

    def is_trump(self, card):
        return card[-1] == self.trump or card in self.scoring.values()

    def power(self, card):
        return rank(card) - (0.5 if card[-1] == OTHER[self.trump] else 0)

    def deal(self, chance):
        """Six cards for each seat, or None when the cards must be dealt again."""
        stock, dealt = new_pack(self.rules), self.rules.cards_dealt
        chance.shuffle(stock)
        hands = [[stock.pop() for _ in range(dealt)] for _ in range(self.players)]
        if not any(map(self.is_trump, hands[self.bidder])):
            return None
        for step in range(1, self.players + 1):
            seat = (self.bidder + step) % self.players
            hand = hands[seat]
            if self.rules.redraw != "none":
                wanted = max(0, 6 - sum(map(self.is_trump, hand)))
                takes_all = seat == self.bidder and self.rules.redraw == "whole_pack"
                wanted = len(stock) if takes_all else wanted
                hand, stock = stock[:wanted] + hand, stock[wanted:]
            hand.sort(key=lambda card: (not self._scores(card), not self.is_trump(card)))
            if any(map(self._scores, hand[6:])):
                return None
            hands[seat] = hand[:6]
        return hands

    def _scores(self, card):
        return card in (*self.scoring.values(), "A" + self.trump, "2" + self.trump)

    def play(self, hands, chance):
        leader = self.bidder
        for number in range(6):
            seats = [(leader + step) % self.players for step in range(self.players)]
            trick = []
            for place, seat in enumerate(seats):
                allowed = self._allowed(hands[seat], next(filter(None, trick), None))
                self.forbidden += [
                    (number, place, seat, c) for c in hands[seat] if c not in allowed
                ]
                if number == place == 0 and self.rules.trump_by == "first_lead":
                    allowed = list(filter(self.is_trump, allowed))
                card = chance.choice(allowed)
                hands[seat].remove(card)
                has_trump = any(map(self.is_trump, [card, *hands[seat]]))
                may_be_out = self.rules.follow == "trumps_only" and not has_trump
                trick.append(None if may_be_out and chance.random() < 0.6 else card)
            leader = seats[self.winning_place(trick)]
            self.holder |= {card: seat for seat, card in zip(seats, trick, strict=True) if card}
            self.captor |= {card: leader for card in trick if card}
            self.tricks.append(trick)
            self.winners.append(leader)

    def _allowed(self, hand, led):
        trumps = list(filter(self.is_trump, hand))
        if led and self.is_trump(led):
            return trumps or hand
        if not led or self.rules.follow == "trumps_only":
            return hand
        suit = [card for card in hand if card[-1] == led[-1] and card not in trumps]
        return (suit and suit + (trumps if self.rules.follow == "may_trump" else [])) or hand

    def winning_place(self, trick):
        best = None
        for card in filter(None, trick):
            if best is None:
                best = card
            elif self.is_trump(card):
                if not self.is_trump(best) or self.power(card) > self.power(best):
                    best = card
            elif self.rules.follow != "trumps_only" and not self.is_trump(best):
                best = card if card[-1] == best[-1] and rank(card) > rank(best) else best
        return trick.index(best)

    def points(self, side_of):
        """`side_of` lists each seat's side."""
        trumps = sorted(filter(self.is_trump, self.holder), key=self.power)
        low = next((card for card in trumps if card not in ("HJ", "LJ")), trumps[0])
        seats = {
            key: self.captor[card] for key, card in self.scoring.items() if card in self.captor
        }
        seats["high"] = self.holder[trumps[-1]]
        seats["low"] = (self.holder if self.rules.low == "holder" else self.captor)[low]
        points = {key: side_of[seat] for key, seat in seats.items()}
        counts = dict.fromkeys(side_of, 0)
        for card, seat in self.captor.items():
            counts[side_of[seat]] += GAME.get(rank(card), 0)
        first, second = sorted(counts, key=counts.get, reverse=True)[:2]
        if counts[first] > counts[second]:
            points["game"] = first
        return {p.key: points[p.key] for p in self.rules.points if p.key in points}


def play_a_hand(rules, players, chance):
    while True:
        deal = Deal(rules, players, chance.randrange(players), chance.choice("SHDC"))
        if hands := deal.deal(chance):
            deal.play(hands, chance)
            return deal
