from django import forms, template
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def control(field: forms.BoundField) -> SafeString:
    """The field's input, with the class that styles its type."""
    by_type = {"select": "form-select", "checkbox": "form-check-input"}
    shown = field.as_widget(attrs={"class": by_type.get(field.widget_type, "form-control"), "placeholder": False})
    return shown + field.as_hidden(only_initial=True) if field.field.show_hidden_initial else shown
