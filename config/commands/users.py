"""`create-user` and `reset-password`."""

import sys
from argparse import Namespace
from getpass import getpass

from config.commands import database
from config.runtime import CannotStart


def create_user(options: Namespace) -> None:
    with database():
        from accounts import services
        from accounts.models import User

        user = User.objects.filter(email=options.email.strip().lower()).first()
        if user and not options.token:
            raise CannotStart(f"{user.email} has an account. For a new password, use: phasemark reset-password")
        if not user:
            chosen = None if options.token else _ask_for_password()
            password = chosen or services.random_password()
            user = services.create_user(email=options.email, name=options.name, password=password)
            print(f"Created {user.email}" + ("" if chosen else f" with the password {password}"))
        if options.token:
            print(services.create_token(user, actor=services.command_line()))


def reset_password(options: Namespace) -> None:
    with database():
        from accounts import services
        from accounts.models import User

        user = User.objects.filter(email=options.email.strip().lower()).first()
        if not user:
            raise CannotStart(f"{options.email} has no account.")
        print(f"The new password of {user.email} is {services.reset_password(user)}")


def _ask_for_password() -> str | None:
    if not sys.stdin.isatty():
        return None
    password = getpass("Password (empty for a random one): ")
    if password and password != getpass("Again: "):
        raise CannotStart("The two passwords differ. Nothing was created.")
    return password
