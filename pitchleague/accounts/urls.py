from django.contrib.auth.views import LogoutView
from django.urls import path

from pitchleague.accounts import at_laptop
from pitchleague.accounts.views import account, passwords, signing_in

urlpatterns = [
    path("", account.account, name="account"),
    path("tokens/new/", account.new_token, name="new-token"),
    path("tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    path("sign-in/", signing_in.SignInView.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("sign-up/", signing_in.sign_up, name="sign-up"),
    path("first/<key>/", signing_in.first_organiser, name="first-organiser"),
    path("laptop/<key>/", at_laptop.open_site, name="laptop-open"),
    path("password/", passwords.ChangePasswordView.as_view(), name="change-password"),
    path("forgotten/", passwords.forgotten_password, name="forgotten-password"),
    path("reset/<uidb64>/<token>/", passwords.ResetPasswordView.as_view(), name="reset-password"),
]
