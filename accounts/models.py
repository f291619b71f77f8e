from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

CHAIN = "accounts"


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)  # in lower case
    name = models.CharField(max_length=200, blank=True)
    is_active = models.BooleanField(default=True)
    # Made on the server's command line. Any owner can make an account under any address by accepting their own
    # invitation, so only a vouched account is added to a study on the strength of its address.
    vouched = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = BaseUserManager["User"]()
    USERNAME_FIELD = EMAIL_FIELD = "email"

    def __str__(self) -> str:
        return f"{self.name} ({self.email})" if self.name else self.email

    @property
    def short_name(self) -> str:
        return self.name or self.email
