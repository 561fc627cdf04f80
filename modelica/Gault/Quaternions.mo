within Gault;
package Quaternions "Orientations as gault takes them: w, x, y, z"
  function about "A turn about an axis"
    input Real axis[3] "Of length 1";
    input Real angle(unit="rad");
    output Real q[4];
  algorithm
    q := cat(1, {cos(angle/2)}, axis*sin(angle/2));
  end about;

  function compose "The orientation of a body that is turned by b in the axes of one that is turned by a"
    input Real a[4];
    input Real b[4];
    output Real q[4];
  algorithm
    q := cat(1, {a[1]*b[1] - a[2:4]*b[2:4]}, a[1]*b[2:4] + b[1]*a[2:4] + cross(a[2:4], b[2:4]));
  end compose;

  function toAxes "The matrix whose columns are a body's axes"
    input Real q[4] "Of any length";
    output Real axes[3, 3];
  algorithm
    axes := identity(3) + 2/(q*q)*(q[1]*skew(q[2:4]) + skew(q[2:4])*skew(q[2:4]));
  end toAxes;

  function fromAxes "The inverse of toAxes"
    input Real A[3, 3];
    output Real q[4];
  protected
    Real products[4, 4] "4 q[i] q[j]";
    Integer largest = 1;
  algorithm
    products := [
      1 + A[1,1] + A[2,2] + A[3,3], A[3,2] - A[2,3], A[1,3] - A[3,1], A[2,1] - A[1,2];
      A[3,2] - A[2,3], 1 + A[1,1] - A[2,2] - A[3,3], A[1,2] + A[2,1], A[1,3] + A[3,1];
      A[1,3] - A[3,1], A[1,2] + A[2,1], 1 - A[1,1] + A[2,2] - A[3,3], A[2,3] + A[3,2];
      A[2,1] - A[1,2], A[1,3] + A[3,1], A[2,3] + A[3,2], 1 - A[1,1] - A[2,2] + A[3,3]];
    // Any row is a multiple of q; the largest loses no digits.
    for i in 2:4 loop
      if products[i, i] > products[largest, largest] then
        largest := i;
      end if;
    end for;
    q := products[largest, :]/(2*sqrt(products[largest, largest]));
  end fromAxes;
end Quaternions;
