within Gault.MultiBody;
function axesOf "The matrix whose columns are right-handed x, y and z axes"
  input Real forward[3] "Towards x; only its part that is square to up counts";
  input Real up[3] "Along z";
  output Real axes[3, 3];
protected
  Real left[3] = cross(up, forward);
algorithm
  assert(left*left > 1e-12*(up*up)*(forward*forward), "forward and up must not be zero or parallel");
  axes[:, 2] := left/sqrt(left*left);
  axes[:, 3] := up/sqrt(up*up);
  axes[:, 1] := cross(axes[:, 2], axes[:, 3]);
end axesOf;
