"""Forms for when and where, for a notice, and for a message."""

from django import forms

from leagues.core.fields import DayField, TimeAndPlaceForm
from leagues.models.clubs import CONTACT_LENGTH, DESCRIPTION_LENGTH
from leagues.models.mail import SUBJECT_LENGTH
from leagues.models.nights import NOTICE_LENGTH

MESSAGE_LENGTH = 60_000


class AboutForm(TimeAndPlaceForm):
    contact = forms.CharField(
        max_length=CONTACT_LENGTH,
        required=False,
        help_text="Whom to ask, and how. Everyone who can see the standings can read it.",
    )
    description = forms.CharField(
        max_length=DESCRIPTION_LENGTH, required=False, widget=forms.Textarea({"rows": 5})
    )


class NoticeForm(forms.Form):
    text = forms.CharField(
        label="A new notice", max_length=NOTICE_LENGTH, widget=forms.Textarea({"rows": 3})
    )
    ends_on = DayField(label="Its last day")


class MessageForm(forms.Form):
    subject = forms.CharField(max_length=SUBJECT_LENGTH)
    text = forms.CharField(
        label="Message", max_length=MESSAGE_LENGTH, widget=forms.Textarea({"rows": 10})
    )
