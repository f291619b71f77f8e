"""What kinds are made of: data, parameters, blocks, figures and wording."""
