"""One set of settings for both sizes: embedded, or on PostgreSQL and Redis."""

from importlib.metadata import version
from typing import Any
from urllib.parse import quote, urlsplit

from webapp import environment

DATA_DIR = environment.data_folder()
SCRATCH_DIR = environment.private_folder(DATA_DIR / "scratch")  # emptied whenever the site starts afresh
MEDIA_ROOT = environment.private_folder(DATA_DIR / "files")
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
STORAGES = {
    "default": {"BACKEND": "labeling.storage.AtomicFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "labeling",
    "webapp",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webapp.middleware.SiteRules",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
ROOT_URLCONF = "webapp.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "webapp.templatetags.site",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "webapp.access.page_context",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # the wheel holds the built files, so there is nothing to collect
WHITENOISE_MAX_AGE = 0
WHITENOISE_IMMUTABLE_FILE_TEST = r"/dist/hashed/"

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"  # each request runs in its farm's zone

AUTH_USER_MODEL = "labeling.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "start"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

PUBLIC_URL = environment.public_url()
ALLOWED_HOSTS = environment.allowed_hosts()
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.geturl()] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = bool(PUBLIC_URL and PUBLIC_URL.scheme == "https")
# Cookies ignore the port, so Django's own names would clash with any other local site.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "sowsight_session", "sowsight_csrf"
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if SESSION_COOKIE_SECURE else None

DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
FILE_UPLOAD_TEMP_DIR = SCRATCH_DIR
MAX_UPLOAD_REQUEST_BYTES = 20 * 2**30

JOB_LEASE_SECONDS = 30
REDIS_URL = environment.redis_url()
CHANNEL_LAYERS: dict[str, Any]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 10}
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {
                "hosts": [{"address": REDIS_URL, "socket_connect_timeout": 2}],
                # Redis publishes across its numbered databases, which may belong to other sites.
                "prefix": f"sowsight{urlsplit(REDIS_URL).path}",
            },
        }
    }
else:
    CELERY_BROKER_TRANSPORT = "labeling.jobs.embedded_broker:Transport"
    CELERY_BROKER_URL = f"sqlite:///{quote(str(SCRATCH_DIR / 'broker.sqlite3'))}"
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "labeling.channel_layer.SqliteChannelLayer",
            "CONFIG": {"path": str(SCRATCH_DIR / "events.sqlite3")},
        }
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "webapp.rest.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["webapp.rest.protocol.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "webapp.rest.protocol.AnyAccept",
    "DEFAULT_PAGINATION_CLASS": "webapp.rest.protocol.NewestFirst",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "UNICODE_JSON": False,  # an error may quote text that UTF-8 cannot hold
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "webapp.rest.errors.explain_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Sowsight API",
    "DESCRIPTION": "Make a token on your account page and send it as `Authorization: Bearer TOKEN`.",
    "VERSION": version("sowsight"),
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": r"/api(/farms/\{farm_id\}(?=/.))?",
    "ENUM_NAME_OVERRIDES": {
        "FrameState": "labeling.footage.models.Frame.State",
        "JobState": "labeling.jobs.models.Job.State",
        "UploadState": "labeling.footage.models.Upload.State",
        "TagKind": "labeling.herd.vocabulary.TagKind",
        "EventKind": "labeling.herd.vocabulary.EventKind",
        "ClipState": "labeling.video.models.Clip.State",
        "Role": "labeling.accounts.roles.Role",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Its warnings name the path, which for an invitation is a secret.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
