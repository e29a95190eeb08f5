"""The EM loop, and the schedules that make each system."""
