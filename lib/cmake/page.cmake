# Embeds the playback page in the library, as a string.
