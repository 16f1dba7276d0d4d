"""The tools and their cache: elaboration, simulator builds, synthesis and export."""
