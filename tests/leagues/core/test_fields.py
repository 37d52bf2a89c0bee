import pytest

from leagues.clubs.forms import AddPlayersForm
from leagues.fees.forms import FeesForm


@pytest.mark.parametrize(
    ("form", "field", "message"),
    [
        (lambda: AddPlayersForm({"names": "A" * 500}), "names", "is too long"),
        (lambda: FeesForm({"entry_fee": "lots"}, purse=None), "entry_fee", "is not an amount"),
        (lambda: FeesForm({"prize_1": "101%"}, purse=None), "prize_1", "100% at most"),
    ],
)
def test_a_refusal_met_while_cleaning_is_shown_on_its_field(form, field, message):
    assert message in form().errors[field][0]
