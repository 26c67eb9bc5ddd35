"""What a report holds, before it is set as text or drawn."""
