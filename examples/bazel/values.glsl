layout(binding = 0) buffer Values {
  float factor;
  float values[];
};
