"""The sample collection: the shipped index of CCP's 2,098 street photos, without the photos."""
