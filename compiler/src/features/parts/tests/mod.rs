mod division;
mod games;
