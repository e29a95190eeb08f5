"""What users do with stored folders: aligning, projection, look-up, export and serving."""
