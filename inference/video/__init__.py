"""Taking frames from a recorder's video."""

# Only for telling videos from other files in a folder. What a file holds is read from its content.
SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".asf", ".wmv", ".dav"),
    *(".mpg", ".mpeg", ".ps", ".ts", ".mts", ".m2ts"),
)
