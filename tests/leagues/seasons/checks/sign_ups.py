"""A sign-up is in while one of its players plays for its entry. Nobody gets in while it is off."""

from leagues.sign_ups.queries import SignUpList


def check_sign_ups(season):
    model = season.model
    gone = {entry for field in model.fields.values() for entry in field.gone}

    def state(own):
        if isinstance(own, str):
            return own
        entry, names = own
        plays = entry not in gone and set(names) & set(model.rosters.get(entry, ()))
        return "in" if plays else "withdrawn"

    if model.sign_ups:
        found = {each.sign_up.pk: each.state for each in SignUpList(season.league).all}
        assert found == {pk: state(own) for pk, own in model.sign_ups.items()}
