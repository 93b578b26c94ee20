from django import template

register = template.Library()


@register.filter
def running_time(seconds: float) -> str:
    """As a player shows it: 0:07, or 1:02:03."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
